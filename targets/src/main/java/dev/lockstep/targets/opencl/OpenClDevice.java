package dev.lockstep.targets.opencl;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.core.InputException;
import dev.lockstep.targets.Buffer;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Device;
import java.util.IdentityHashMap;
import java.util.List;
import org.jocl.CL;
import org.jocl.NativePointerObject;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jspecify.annotations.Nullable;

/**
 * Runs kernels on an installed OpenCL driver. The driver compiles the user's own source, and ours
 * only supplies the signature, so that the driver is an independent check on our compiler.
 */
public final class OpenClDevice implements Device {
  private final Installed installed;
  private final cl_context context;
  private final cl_command_queue queue;
  private final IdentityHashMap<Program, DriverProgram> programs = new IdentityHashMap<>();

  /** What the driver holds for us, and how to give each back. It counts references itself. */
  private final IdentityHashMap<NativePointerObject, Runnable> held = new IdentityHashMap<>();

  /**
   * Opens a device.
   *
   * @param choice as {@link Installed#choose} takes it; null for the first
   * @throws InputException if there is no driver, or no such device
   */
  @SuppressWarnings("deprecation") // The newer way to make a queue is missing from OpenCL 1.2.
  public OpenClDevice(@Nullable String choice) {
    installed = Installed.choose(choice);
    cl_device_id[] only = {installed.id()};
    context =
        Driver.create(
            Driver.NOWHERE,
            "open the device",
            status -> CL.clCreateContext(null, 1, only, null, null, status));
    hold(context, () -> CL.clReleaseContext(context));
    queue =
        Driver.create(
            Driver.NOWHERE,
            "open the device",
            status -> CL.clCreateCommandQueue(context, only[0], 0, status));
    hold(queue, () -> CL.clReleaseCommandQueue(queue));
  }

  @Override
  public String name() {
    return installed.name() + " (" + installed.driver() + ")";
  }

  @Override
  public CompiledKernel build(Program program, @Nullable String kernel) {
    Kernel.Signature signature = program.kernel(kernel, Arithmetic.IEEE).signature();
    return new DriverKernel(
        this, programs.computeIfAbsent(program, _ -> new DriverProgram(this, program)), signature);
  }

  @Override
  public Buffer buffer(Object array) {
    return new DriverBuffer(this, array, Driver.NOWHERE);
  }

  @Override
  public void finish() {
    int status = CL.clFinish(queue());
    FaultHandler.restore();
    Driver.check(status, Driver.NOWHERE, "finish a launch");
  }

  /** Waits for all launches, and frees the device's kernels and buffers. */
  @Override
  public void close() {
    if (holds(queue)) {
      CL.clFinish(queue);
    }
    List.copyOf(held.keySet()).forEach(this::release);
    programs.clear();
  }

  public long memoryBytes() {
    return installed.memoryBytes();
  }

  Installed installed() {
    return installed;
  }

  cl_context context() {
    return live(context);
  }

  cl_command_queue queue() {
    return live(queue);
  }

  void hold(NativePointerObject handle, Runnable release) {
    held.put(handle, release);
  }

  void release(NativePointerObject handle) {
    Runnable release = held.remove(handle);
    if (release != null) {
      release.run();
    }
  }

  /** A freed handle would crash the process inside the driver. */
  <T extends NativePointerObject> T live(T handle) {
    if (!holds(handle)) {
      throw new IllegalStateException("the buffer or its device is closed, or is another device's");
    }
    return handle;
  }

  private boolean holds(NativePointerObject handle) {
    return held.containsKey(handle);
  }
}
