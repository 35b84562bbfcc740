int place(void);
