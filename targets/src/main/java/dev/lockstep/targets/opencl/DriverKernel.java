package dev.lockstep.targets.opencl;

import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Parameter;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.run.LocalBytes;
import dev.lockstep.targets.CompiledKernel;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_kernel;
import org.jspecify.annotations.Nullable;

/** A kernel that a driver has built. A launch without plain arrays is only queued. */
final class DriverKernel implements CompiledKernel {
  private final OpenClDevice device;
  private final DriverProgram program;
  private final Kernel.Signature signature;
  private final cl_kernel kernel;
  private final long mostGroupItems;
  private final long deviceLocalBytes;
  private final long ownLocalBytes;

  DriverKernel(OpenClDevice device, DriverProgram program, Kernel.Signature signature) {
    this.device = device;
    this.program = program;
    this.signature = signature;
    kernel =
        Driver.create(
            signature.span(),
            "find kernel '" + signature.name() + "'",
            status -> CL.clCreateKernel(program.handle(), signature.name(), status));
    device.hold(kernel, () -> CL.clReleaseKernel(kernel));
    mostGroupItems = property(CL.CL_KERNEL_WORK_GROUP_SIZE);
    ownLocalBytes = property(CL.CL_KERNEL_LOCAL_MEM_SIZE);
    deviceLocalBytes = device.installed().localBytes();
  }

  private long property(int name) {
    return Driver.number(
        (size, answer, needed) ->
            CL.clGetKernelWorkGroupInfo(
                kernel, device.installed().id(), name, size, answer, needed));
  }

  @Override
  public Kernel.Signature signature() {
    return signature;
  }

  @Override
  public String listing() {
    return program.listing();
  }

  @Override
  public void launch(Grid grid, Object... arguments) {
    Arguments bound = bind(arguments);
    Grid sized = grid.requiredBy(signature);
    checkGroup(sized, arguments);
    if (sized.items() == 0) {
      return;
    }
    // An array that is passed twice gets one copy, so that both pointers see the same memory.
    IdentityHashMap<Object, DriverBuffer> copies = new IdentityHashMap<>();
    Set<DriverBuffer> written = new LinkedHashSet<>();
    try {
      for (int i = 0; i < arguments.length; i++) {
        Parameter parameter = signature.parameters().get(i);
        if (!parameter.isBuffer()) {
          passValue(i, bound);
        } else if (arguments[i] instanceof DriverBuffer resident) {
          passBuffer(i, resident);
        } else {
          DriverBuffer copy =
              copies.computeIfAbsent(
                  bound.objects()[i], array -> new DriverBuffer(device, array, parameter.span()));
          passBuffer(i, copy);
          if (parameter.kind() == Parameter.Kind.OUTPUT) {
            written.add(copy);
          }
        }
      }
      enqueue(sized);
      written.forEach(DriverBuffer::download);
      if (!copies.isEmpty()) {
        device.finish();
      }
    } finally {
      copies.values().forEach(DriverBuffer::close);
    }
  }

  /** Some drivers end the process when a group has too much local memory. */
  private void checkGroup(Grid grid, Object[] arguments) {
    long localBytes = ownLocalBytes;
    for (Object argument : arguments) {
      localBytes += argument instanceof LocalBytes(int bytes) ? bytes : 0;
    }
    checkLimit(localBytes, deviceLocalBytes, "bytes of local memory");
    checkLimit(grid.groupItems(), mostGroupItems, "work-items");
  }

  private void checkLimit(long needed, long most, String unit) {
    if (needed > most) {
      throw Driver.error(
          signature.span(),
          "on this device a work-group has at most " + most + " " + unit + ", not " + needed,
          null);
    }
  }

  private void passBuffer(int index, DriverBuffer buffer) {
    pass(index, Sizeof.cl_mem, Pointer.to(device.live(buffer.memory())));
  }

  private void passValue(int index, Arguments bound) {
    Parameter parameter = signature.parameters().get(index);
    Object given = bound.objects()[index];
    if (given instanceof LocalBytes(int bytes)) {
      pass(index, bytes, null);
    } else {
      boolean isNumber = parameter.kind() == Parameter.Kind.NUMBER;
      pass(
          index,
          parameter.bytes(),
          Driver.pointer(isNumber ? new long[] {bound.numbers()[index]} : given));
    }
  }

  private void pass(int index, long bytes, @Nullable Pointer value) {
    Driver.check(
        CL.clSetKernelArg(device.live(kernel), index, bytes, value),
        signature.parameters().get(index).span(),
        "pass this argument");
  }

  private void enqueue(Grid grid) {
    int status =
        CL.clEnqueueNDRangeKernel(
            device.queue(),
            kernel,
            grid.dimensions(),
            widened(grid.offset()),
            widened(grid.global()),
            grid.hasLocal() ? widened(grid.local()) : null,
            0,
            null,
            null);
    Driver.check(status, signature.span(), "launch this kernel");
  }

  private static long[] widened(int[] sizes) {
    long[] wide = new long[sizes.length];
    Arrays.setAll(wide, dimension -> sizes[dimension]);
    return wide;
  }
}
