package dev.lockstep.targets.opencl;

import dev.lockstep.core.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jocl.CL;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;
import org.jspecify.annotations.Nullable;

/** A device that an installed OpenCL driver offers. */
public final class Installed {
  /** What to do on a machine that has none. */
  public static final String ADVICE =
      "install your GPU's OpenCL driver, or PoCL for the CPU; on Debian and Ubuntu:"
          + " sudo apt-get install pocl-opencl-icd ocl-icd-libopencl1";

  private static final int MOST_LISTED = 64;

  private final int number;
  private final cl_platform_id platform;
  private final cl_device_id id;

  private Installed(int number, cl_platform_id platform, cl_device_id id) {
    this.number = number;
    this.platform = platform;
    this.id = id;
  }

  /** Lists the devices of all drivers. The list is empty if there is no driver or no loader. */
  public static List<Installed> all() {
    return FaultHandler.keptThrough(Installed::list);
  }

  private static List<Installed> list() {
    cl_platform_id[] platforms = new cl_platform_id[MOST_LISTED];
    int[] platformCount = new int[1];
    try {
      CL.clGetPlatformIDs(platforms.length, platforms, platformCount);
    } catch (LinkageError _) {
      return List.of();
    }
    List<Installed> found = new ArrayList<>();
    for (int p = 0; p < Math.min(platformCount[0], MOST_LISTED); p++) {
      cl_device_id[] ids = new cl_device_id[MOST_LISTED];
      int[] count = new int[1];
      // A driver whose hardware is absent fails here, and leaves the count at zero.
      CL.clGetDeviceIDs(platforms[p], CL.CL_DEVICE_TYPE_ALL, ids.length, ids, count);
      for (int d = 0; d < Math.min(count[0], MOST_LISTED); d++) {
        found.add(new Installed(found.size(), platforms[p], ids[d]));
      }
    }
    return found;
  }

  /**
   * Finds a device.
   *
   * @param choice its number, a part of its name or of its driver's, or null for the first
   * @throws InputException unless exactly one fits
   */
  public static Installed choose(@Nullable String choice) {
    List<Installed> all = all();
    if (all.isEmpty()) {
      throw Driver.error(Driver.NOWHERE, "no OpenCL driver is installed", ADVICE);
    }
    List<Installed> fitting =
        all.stream().filter(device -> device.answersTo(choice == null ? "0" : choice)).toList();
    if (fitting.size() != 1) {
      throw Driver.error(
          Driver.NOWHERE,
          (fitting.isEmpty() ? "no device matches '" : "several devices match '") + choice + "'",
          all.stream()
              .map(device -> device.number + " (" + device.name() + ")")
              .collect(Collectors.joining(", ", "choose one of ", "")));
    }
    return fitting.getFirst();
  }

  /** Longer numbers are parts of names, such as 4090. */
  private boolean answersTo(String choice) {
    return choice.matches("[0-9]{1,2}")
        ? Integer.parseInt(choice) == number
        : (name() + "\n" + driver())
            .toLowerCase(Locale.ROOT)
            .contains(choice.toLowerCase(Locale.ROOT));
  }

  /** Returns its place in {@link #all}. */
  public int number() {
    return number;
  }

  public String name() {
    return Driver.text(property(CL.CL_DEVICE_NAME));
  }

  /** Returns the name and the version of its driver. */
  public String driver() {
    return Driver.text(
            (size, answer, needed) ->
                CL.clGetPlatformInfo(platform, CL.CL_PLATFORM_NAME, size, answer, needed))
        + " "
        + Driver.text(property(CL.CL_DRIVER_VERSION));
  }

  public int computeUnits() {
    return (int) Driver.number(property(CL.CL_DEVICE_MAX_COMPUTE_UNITS));
  }

  public long memoryBytes() {
    return Driver.number(property(CL.CL_DEVICE_GLOBAL_MEM_SIZE));
  }

  long localBytes() {
    return Driver.number(property(CL.CL_DEVICE_LOCAL_MEM_SIZE));
  }

  cl_device_id id() {
    return id;
  }

  private Driver.Query property(int name) {
    return (size, answer, needed) -> CL.clGetDeviceInfo(id, name, size, answer, needed);
  }
}
