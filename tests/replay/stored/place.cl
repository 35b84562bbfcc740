int place(void) { return PLACE; }
