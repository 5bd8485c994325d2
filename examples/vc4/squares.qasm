# Writes the squares of 0 to 63.
#
#   lockstep run examples/vc4/squares.qasm --uniforms 0x1000 --save 0x1000:256=-

mov r0, elem_num
mov r1, 16
mov vw_setup, vpm_setup(0, 1, h32(0))
.rep row, 4
  add r0, r0, r1; mul24 vpm, r0, r0         # both units read before either writes
.endr

mov vw_setup, vdw_setup_0(4, 16, dma_h32(0, 0))
mov vw_setup, vdw_setup_1(0)
mov vw_addr, unif
mov -, vw_wait

nop; thrend
nop
nop
