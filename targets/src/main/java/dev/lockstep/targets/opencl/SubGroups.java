package dev.lockstep.targets.opencl;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.run.Grid;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Gives a driver Lockstep's sub-groups of eight work-items, since its own have other sizes or are
 * missing. Shuffles go through local memory, which only a kernel's own body can declare.
 */
final class SubGroups {
  /** A driver that does not find the array in a helper function shows the user its name. */
  private static final String ARRAY = "sub_group_shuffle_works_only_in_a_kernels_own_body";

  private static final String HEADER =
      """
      #define LOCKSTEP_ITEM (uint)(get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)))
      #define LOCKSTEP_SHUFFLE(T) \\
        static T __attribute__((overloadable)) lockstep_shuffle(local ulong *all, T x, uint lane) { \\
          *(local T *)(all + LOCKSTEP_ITEM) = x; \\
          barrier(CLK_LOCAL_MEM_FENCE); \\
          x = *(local T *)(all + ((LOCKSTEP_ITEM & ~7u) | (lane & 7))); \\
          barrier(CLK_LOCAL_MEM_FENCE); \\
          return x; \\
        }
      LOCKSTEP_SHUFFLE(char) LOCKSTEP_SHUFFLE(uchar) LOCKSTEP_SHUFFLE(short) LOCKSTEP_SHUFFLE(ushort)
      LOCKSTEP_SHUFFLE(int) LOCKSTEP_SHUFFLE(uint) LOCKSTEP_SHUFFLE(long) LOCKSTEP_SHUFFLE(ulong) LOCKSTEP_SHUFFLE(float)
      #ifdef cl_khr_fp64
      LOCKSTEP_SHUFFLE(double)
      #endif
      #undef sub_group_shuffle
      #undef get_sub_group_local_id
      #undef get_max_sub_group_size
      #define sub_group_shuffle(x, lane) lockstep_shuffle(%s, x, lane)
      #define get_sub_group_local_id() (LOCKSTEP_ITEM & 7)
      #define get_max_sub_group_size() 8u
      """
          .formatted(ARRAY);

  private static final Pattern USE =
      Pattern.compile("\\b(sub_group_shuffle|get_sub_group_local_id|get_max_sub_group_size)\\b");

  private SubGroups() {}

  static boolean areUsedIn(String text) {
    return USE.matcher(text).find();
  }

  static String header() {
    return HEADER;
  }

  /** Declares the array after the brace that opens each kernel, and keeps the lines' numbers. */
  static String declaredIn(String text, Program program) {
    String kernels =
        program.kernelNames().stream().map(Pattern::quote).collect(Collectors.joining("|"));
    return Pattern.compile(
            "kernel\\b[^;{}]*?\\bvoid\\b[^;{}]*?\\b(" + kernels + ")\\s*\\([^;{}]*\\{")
        .matcher(text)
        .replaceAll("$0 local ulong " + ARRAY + "[" + Grid.MAX_GROUP + "];");
  }
}
