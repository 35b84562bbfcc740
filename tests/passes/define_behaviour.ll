; PASSES: define_arithmetic define_behaviour
define void @k(i32 %a, float %x, i1 %c) {
; CHECK: %sum = add i32 %a, 0
  %sum = add nsw i32 %a, undef
; CHECK: [[AMOUNT:%.*]] = urem i32 %a, 32
; CHECK: shl i32 1, [[AMOUNT]]
  %bit = shl i32 1, %a
; CHECK: call i32 @llvm.fptosi.sat.i32.f32(float %x)
  %byte = fptoui float %x to i8
; CHECK: fadd float
  %twice = fadd nnan float %x, %x
; CHECK: call void @gridsan.use(
; CHECK-NEXT: ret void
  unreachable
}
