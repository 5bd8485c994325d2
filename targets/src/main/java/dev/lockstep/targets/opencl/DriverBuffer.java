package dev.lockstep.targets.opencl;

import dev.lockstep.compiler.run.Buffers;
import dev.lockstep.core.Span;
import dev.lockstep.targets.Buffer;
import org.jocl.CL;
import org.jocl.cl_mem;

/** An array's copy in the driver's memory. */
final class DriverBuffer implements Buffer {
  private final OpenClDevice device;
  private final Object array;
  private final Span use;
  private final long bytes;
  private final cl_mem memory;

  /** Copies an array to a device. Failures are reported at {@code use}. */
  DriverBuffer(OpenClDevice device, Object array, Span use) {
    if (Buffers.element(array) == null) {
      throw new IllegalArgumentException("a buffer is made from an array of numbers");
    }
    this.device = device;
    this.array = array;
    this.use = use;
    bytes = Buffers.segment(array).byteSize();
    // OpenCL has no empty buffers.
    memory =
        Driver.create(
            use,
            "allocate " + bytes + " bytes",
            status ->
                CL.clCreateBuffer(
                    device.context(), CL.CL_MEM_READ_WRITE, Math.max(bytes, 1), null, status));
    device.hold(memory, () -> CL.clReleaseMemObject(memory));
    upload();
  }

  cl_mem memory() {
    return memory;
  }

  @Override
  public Object array() {
    return array;
  }

  @Override
  public void upload() {
    copy(true);
  }

  @Override
  public void download() {
    copy(false);
  }

  private void copy(boolean toDevice) {
    // A copy pins the array, which would hold up the collector for as long as a kernel runs.
    device.finish();
    cl_mem live = device.live(memory);
    if (bytes > 0) {
      int status =
          toDevice
              ? CL.clEnqueueWriteBuffer(
                  device.queue(), live, true, 0, bytes, Driver.pointer(array), 0, null, null)
              : CL.clEnqueueReadBuffer(
                  device.queue(), live, true, 0, bytes, Driver.pointer(array), 0, null, null);
      FaultHandler.restore();
      Driver.check(status, use, "copy " + bytes + " bytes");
    }
  }

  @Override
  public void close() {
    device.release(memory);
  }
}
