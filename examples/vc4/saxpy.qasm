# y = a * x + y, on up to 12 QPUs. Each takes its own part of the arrays, and its own row of the VPM.
# Uniforms: a, the address of its x, that of its y, and how many vectors of 16 floats it has.
#
#   lockstep run examples/vc4/saxpy.qasm --timing \
#     --load 0x1000:float32=examples/vc4/ramp.csv --load 0x2000:float32=examples/vc4/ramp.csv \
#     --uniforms 0.5,0x1000,0x2000,2 --uniforms 0.5,0x1080,0x2080,2 --save 0x2000:256:float32=-

.set rb_a,     rb0
.set rb_step,  rb1
.set rb_lane,  rb2
.set ra_x,     ra0
.set ra_y,     ra1
.set ra_left,  ra2
.set ra_write, ra3
.set ra_store, ra4

mov rb_a, unif
mov ra_x, unif
mov ra_y, unif
mov ra_left, unif
mov rb_step, 16 * 4
shl rb_lane, elem_num, 2

mov r0, qpu_num
mov r1, vpm_setup(0, 1, h32(0))
add ra_write, r1, r0
shl r0, r0, 7                               # the row's place in a store setup
mov r1, vdw_setup_0(1, 16, dma_h32(0, 0))
add ra_store, r1, r0

:loop
  add t0s, ra_x, rb_lane
  add t0s, ra_y, rb_lane
  add ra_x, ra_x, rb_step; ldtmu0
  fmul r0, r4, rb_a; ldtmu0
  mov -, vw_wait                            # the row is free once the last store has read it
  mov vw_setup, ra_write
  fadd vpm, r0, r4
  sub.setf ra_left, ra_left, 1
  brr.anynz -, r:loop
  mov vw_setup, ra_store                    # these three run in any case
  mov vw_addr, ra_y
  add ra_y, ra_y, rb_step

mov -, vw_wait
nop; thrend
nop
nop
