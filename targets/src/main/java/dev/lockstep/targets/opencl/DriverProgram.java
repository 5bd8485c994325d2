package dev.lockstep.targets.opencl;

import dev.lockstep.compiler.Program;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import java.io.IOException;
import org.jocl.CL;
import org.jocl.cl_device_id;
import org.jocl.cl_program;

/** A program that a driver has compiled. */
final class DriverProgram {
  /** Supplies what Lockstep adds to OpenCL C 1.2. Drivers that are based on clang have it. */
  private static final String HEADER =
      """
      #ifndef __has_builtin
      #define __builtin_assume(condition) ((void)0)
      #elif !__has_builtin(__builtin_assume)
      #define __builtin_assume(condition) ((void)0)
      #endif
      """;

  /** Some drivers print their warnings by themselves. */
  private static final String OPTIONS = "-w";

  private final OpenClDevice device;
  private final String text;
  private final cl_program handle;

  DriverProgram(OpenClDevice device, Program program) {
    this.device = device;
    Source source = program.source();
    try (Includes includes = new Includes(program)) {
      String own = includes.redirected(source);
      boolean shuffles = SubGroups.areUsedIn(own);
      // As directives, the defines need no quoting, on which drivers disagree.
      text =
          HEADER
              + (shuffles ? SubGroups.header() : "")
              + program.options().directives()
              + "#line 1 \""
              + BuildLog.MAIN_FILE
              + "\"\n"
              + (shuffles ? SubGroups.declaredIn(own, program) : own);
      handle =
          Driver.create(
              Driver.NOWHERE,
              "read the source",
              status ->
                  CL.clCreateProgramWithSource(
                      device.context(), 1, new String[] {text}, null, status));
      device.hold(handle, () -> CL.clReleaseProgram(handle));
      cl_device_id[] only = {device.installed().id()};
      int status = CL.clBuildProgram(handle, 1, only, OPTIONS + includes.options(), null, null);
      FaultHandler.restore();
      if (status != CL.CL_SUCCESS) {
        String log = includes.withRealNames(log());
        device.release(handle);
        throw BuildLog.errors(log.isEmpty() ? CL.stringFor_errorCode(status) : log, source);
      }
    } catch (IOException e) {
      throw InputException.ofFile(source.name(), "copy the headers of", e);
    }
  }

  private String log() {
    return Driver.text(
        (size, answer, needed) ->
            CL.clGetProgramBuildInfo(
                handle, device.installed().id(), CL.CL_PROGRAM_BUILD_LOG, size, answer, needed));
  }

  cl_program handle() {
    return device.live(handle);
  }

  /** Returns what the driver was given. What it made of that is in a format of its own. */
  String listing() {
    return "// As compiled by " + device.name() + "\n" + text;
  }
}
