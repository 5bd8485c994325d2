# A plain 256-point DFT that takes GPU_FFT's uniforms and twiddles, so that `lockstep fft` can
# launch it. Time it beside shader_256.hex to see what an FFT saves.
#
#   lockstep fft examples/vc4/dft256.qasm signal.npy -o spectrum.npy --timing
#   lockstep studio examples/vc4/dft256.qasm -- --fft 256
#
# QPU q works out the bins q + 8 * lane, and those 128 above them. With w = exp(-2 pi i / 256), bin k
# is E + w^k O and bin k + 128 is E - w^k O, where E and O are the polynomials in w^2k of the even
# and the odd points. A complex number is a pair of registers, ra and rb.

.set W, 0       # w^k
.set W2, 1      # its square
.set EVEN, 2
.set ODD, 3
.set ra_points, ra4
.set ra_next, ra5
.set ra_shared, ra6
.set ra_qpu, ra7

# r0 + i r1 times a pair, into r0 and r1.
.macro times, pair
  fmul r2, r0, rb0 + pair
  fmul r3, r1, rb0 + pair
  fmul r0, r0, ra0 + pair
  fsub r0, r0, r3; fmul r1, r1, ra0 + pair
  fadd r1, r1, r2
.endm

.macro get, pair
  mov r0, ra0 + pair; mov r1, rb0 + pair
.endm

.macro put, pair
  mov ra0 + pair, r0; mov rb0 + pair, r1
.endm

# Asks for the complex number at an address, and the next macro takes it.
.macro request, address
  mov t0s, address
  add t0s, address, 4
.endm

.macro receive
  ldtmu0
  mov r0, r4; ldtmu0
  mov r1, r4
.endm

# One turn of Horner's rule.
.macro horner, sum
  request ra_next
  get sum
  times W2
  sub ra_next, ra_next, 8
  ldtmu0
  fadd ra0 + sum, r0, r4; ldtmu0
  fadd rb0 + sum, r1, r4
.endm

# Waits for all eight QPUs, on two semaphores.
.macro barrier, number
  mov.setf -, ra_qpu
  brr.anynz -, r:1f
  mov -, srel(number)
  nop
  nop
  .rep i, 8
    mov -, sacq(number)
  .endr
  .rep i, 8
    mov -, srel(number + 1)
  .endr
:1
  mov -, sacq(number + 1)
.endm

# Stores r0 + i r1 in every eighth bin from an offset, through two rows of the VPM.
.macro store, offset
  shl r2, ra_qpu, 1
  mov r3, vpm_setup(0, 1, h32(0))
  add vw_setup, r3, r2
  mov vpm, r0
  mov vpm, r1
  shl r2, r2, 7
  mov r3, vdw_setup_0(16, 2, dma_v32(0, 0))
  add vw_setup, r3, r2
  mov vw_setup, vdw_setup_1(7 * 8)
  mov r2, 8
  mul24 r2, r2, ra_qpu
  mov r3, offset
  add r2, r2, r3
  add vw_addr, ra_points, r2
  mov -, vw_wait
.endm

# w^k is a product of twiddles. Entry 8 of the QPU's own block is w^q, entry 8 + m of the first
# shared block is w^16m, and entry 8 of the second is w^8, with 1 - cos for its cosine.
mov r3, 8 * 8
add ra_shared, unif, r3
add r2, unif, r3
mov ra_qpu, unif
request r2
receive
put W
and r2, elem_num, 14
shl r2, r2, 2
add r2, r2, ra_shared
request r2
receive
times W
put W
mov r2, 16 * 8
add r2, r2, ra_shared
request r2
receive
fsub r0, 1.0, r0
times W
and.setf -, elem_num, 1
mov.ifnz ra0 + W, r0; mov.ifnz rb0 + W, r1
nop
get W
times W
put W2

:job
  mov.setf ra_points, unif
  brr.allz -, r:end
  mov r3, unif                  # the second buffer, or after the last job whether to interrupt
  mov r0, 0; mov r1, 0
  mov r2, 255 * 8
  put EVEN
  add ra_next, ra_points, r2
  put ODD
:pair
  horner ODD
  horner EVEN
  mov r0, ra_next
  sub.setf -, r0, ra_points
  brr.allnn -, r:pair
  nop
  nop
  nop

  barrier 0                     # the result replaces the points, so all must have read them
  get ODD
  times W
  put ODD
  fadd r0, ra0 + EVEN, r0
  fadd r1, rb0 + EVEN, r1
  store 0
  get ODD
  fsub r0, ra0 + EVEN, r0
  fsub r1, rb0 + EVEN, r1
  store 128 * 8
  barrier 2
  brr -, r:job
  nop
  nop
  nop

:end
  mov interrupt, r3
  nop; thrend
  nop
  nop
