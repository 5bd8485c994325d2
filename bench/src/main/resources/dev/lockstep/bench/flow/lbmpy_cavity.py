"""Times lbmpy on a cavity. Arguments: side, dimensions, single|double, pull|aa, threads.

It prints a line when it is ready. Then for each line that it reads, a number of seconds, it runs
that long and prints the MLUPS.
"""
import sys
import time

import numpy
import pystencils
from lbmpy import LBMConfig, LBMOptimisation, LBStencil, Method, Stencil, create_lb_update_rule
from lbmpy.advanced_streaming.utility import get_timesteps
from lbmpy.boundaries import UBB, LatticeBoltzmannBoundaryHandling, NoSlip
from pystencils.slicing import slice_from_direction

side, dimensions, threads = int(sys.argv[1]), int(sys.argv[2]), int(sys.argv[5])
real = {"single": numpy.float32, "double": numpy.float64}[sys.argv[3]]
pattern = sys.argv[4]
stencil = LBStencil(Stencil.D2Q9 if dimensions == 2 else Stencil.D3Q19)
data = pystencils.create_data_handling((side,) * dimensions, default_layout="fzyx")
grids = [
    data.add_array(name, values_per_cell=stencil.Q, dtype=real, alignment=64)
    for name in (["f", "g"] if pattern == "pull" else ["f"])
]
for grid in grids:
    data.fill(grid.name, 0, ghost_layers=True)

steps = []
for timestep in get_timesteps(pattern):
    rule = create_lb_update_rule(
        lbm_config=LBMConfig(
            stencil=stencil, method=Method.SRT, relaxation_rate=1 / 0.56,
            streaming_pattern=pattern, timestep=timestep),
        lbm_optimisation=LBMOptimisation(
            cse_global=True, symbolic_field=grids[0], symbolic_temporary_field=grids[-1]))
    config = pystencils.CreateKernelConfig(
        target=pystencils.Target.CurrentCPU, default_dtype=real, ghost_layers=1)
    config.cpu.vectorize.enable = True
    config.cpu.vectorize.assume_inner_stride_one = True
    config.cpu.openmp.enable = threads > 1
    config.cpu.openmp.num_threads = threads
    steps.append((timestep, pystencils.create_kernel(rule, config).compile()))

walls = LatticeBoltzmannBoundaryHandling(
    rule.method, data, "f", streaming_pattern=pattern, openmp=threads if threads > 1 else False,
    default_dtype=real)
for face in "WESBT"[: 2 * dimensions - 1]:
    walls.set_boundary(NoSlip(), slice_from_direction(face, dimensions))
lid = UBB((0.1, 0, 0)[:dimensions], data_type=numpy.dtype(real).name)
walls.set_boundary(lid, slice_from_direction("N", dimensions))


def run(seconds):
    start, done = time.perf_counter(), 0
    while done == 0 or time.perf_counter() - start < seconds:
        for timestep, kernel in steps:
            walls(prev_timestep=timestep.next())
            data.run_kernel(kernel)
            if pattern == "pull":
                data.swap("f", "g")
            done += 1
    return done * side**dimensions / (time.perf_counter() - start) / 1e6


run(0)
print("ready", flush=True)
for line in sys.stdin:
    mlups = run(float(line))
    top = data.cpu_arrays["f"][side // 2, side]
    assert numpy.isfinite(top).all() and top.any(), "the lid moved no fluid"
    print(mlups, flush=True)
