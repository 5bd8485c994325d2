package dev.lockstep.vc4.isa;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A register as programs name it.
 *
 * @param access a set of the flags below, numbered as in the dialect's raw form {@code :[1,13]}
 */
public record Register(int address, int access) {
  public static final int FILE_A = 1;
  public static final int FILE_B = 2;
  public static final int READ = 4;
  public static final int WRITE = 8;
  public static final int ACQUIRE = 16;
  public static final int RELEASE = 32;
  public static final int EITHER_FILE = FILE_A | FILE_B;
  public static final int ADDRESSES = 64;

  public static final Register NOTHING = new Register(Address.NOTHING, EITHER_FILE | READ | WRITE);

  /** Address, files, reading and writing, then the usual name and the other spellings. */
  private static final String TABLE =
      """
      32 ab -w r0
      33 ab -w r1
      34 ab -w r2
      35 ab -w r3
      36 ab -w tmurs tmu_noswap r4
      37 ab -- r5
      37 a- -w r5quad
      37 -b -w r5rep
      32 ab r- unif uniform_read
      35 ab r- vary varying_read
      38 a- r- elem_num element_number
      38 -b r- qpu_num qpu_number
      38 ab -w interrupt irq host_int
      39 ab rw nop
      40 a- -w unif_addr uniforms_address
      40 -b -w unif_addr_rel
      41 a- rw x_coord
      41 -b rw y_coord
      41 a- r- x_pixel_coord
      41 -b r- y_pixel_coord
      41 a- -w quad_x
      41 -b -w quad_y
      42 a- rw ms_mask ms_flags
      42 -b rw rev_flag
      43 ab -w stencil tlb_stencil
      44 ab -w tlbz tlb_z
      45 ab -w tlbm tlb_colour_ms
      46 ab -w tlbc tlb_colour_all
      47 ab -w tlbam tlb_alpha_mask
      48 ab rw vpm
      48 ab r- vpm_read
      48 ab -w vpm_write
      49 a- r- vr_busy vpm_ld_busy
      49 -b r- vw_busy vpm_st_busy
      49 a- -w vr_setup vpmvcd_rd_setup
      49 -b -w vw_setup vpmvcd_wr_setup
      50 a- r- vr_wait vpm_ld_wait
      50 -b r- vw_wait vpm_st_wait
      50 a- -w vr_addr vpm_ld_addr
      50 -b -w vw_addr vpm_st_addr
      51 ab rw mutex
      51 ab r- mutex_acq mutex_acquire
      51 ab -w mutex_rel mutex_release
      52 ab -w recip sfu_recip
      53 ab -w recipsqrt sfu_recipsqrt
      54 ab -w exp sfu_exp
      55 ab -w log sfu_log
      56 ab -w t0s tmu0_s
      57 ab -w t0t tmu0_t
      58 ab -w t0r tmu0_r
      59 ab -w t0b tmu0_b
      60 ab -w t1s tmu1_s
      61 ab -w t1t tmu1_t
      62 ab -w t1r tmu1_r
      63 ab -w t1b tmu1_b
      """;

  public static final Map<String, Register> BY_NAME = Collections.unmodifiableMap(readTable());

  private static Map<String, Register> readTable() {
    Map<String, Register> names = new LinkedHashMap<>();
    for (String row : TABLE.split("\n", 0)) {
      String[] cells = row.split(" ", 0);
      String flags = cells[1].concat(cells[2]);
      int access = 0;
      for (int bit = 0; bit < flags.length(); bit++) {
        access |= flags.charAt(bit) == '-' ? 0 : 1 << bit;
      }
      for (int i = 3; i < cells.length; i++) {
        names.put(cells[i], new Register(Integer.parseInt(cells[0]), access));
      }
    }
    number(names, "ra", ADDRESSES, FILE_A | READ | WRITE);
    number(names, "rb", ADDRESSES, FILE_B | READ | WRITE);
    number(names, "sacq", Chip.SEMAPHORES, ACQUIRE);
    number(names, "srel", Chip.SEMAPHORES, RELEASE);
    return names;
  }

  private static void number(Map<String, Register> names, String prefix, int count, int access) {
    for (int i = 0; i < count; i++) {
      names.put(prefix.concat(Integer.toString(i)), new Register(i, access));
    }
  }

  /** Returns the first name in the table that has this address and allows this access. */
  public String name() {
    if (address >= Chip.FILE_REGISTERS) {
      for (Map.Entry<String, Register> entry : BY_NAME.entrySet()) {
        if (entry.getValue().address == address && entry.getValue().allows(access)) {
          return entry.getKey();
        }
      }
    }
    return (allows(FILE_A) ? "ra" : "rb") + address;
  }

  /** Tells whether a write to an address does one thing through file A and another through B. */
  public static boolean dependsOnFile(int address) {
    return address < Chip.FILE_REGISTERS
        || address == Address.R5
        || (address >= Address.UNIFORM_POINTER && address <= Address.MULTISAMPLE_MASK)
        || address == Address.VPM_SETUP
        || address == Address.DMA;
  }

  public boolean allows(int flags) {
    return (access & flags) == flags;
  }

  /** Returns {@link #FILE_A}, {@link #FILE_B} or {@link #EITHER_FILE}. */
  public int files() {
    return access & EITHER_FILE;
  }

  public boolean isSemaphore() {
    return (access & (ACQUIRE | RELEASE)) != 0;
  }

  /** Tells whether it is one of the 32 memory cells of file A, which alone pack and unpack. */
  public boolean isCellOfA() {
    return files() == FILE_A && address < Chip.FILE_REGISTERS;
  }

  /** Returns n if as an input it is the accumulator rn, or else -1. */
  public int accumulator() {
    boolean named = !allows(READ) && address >= Address.ACCUMULATOR && address <= Address.R5;
    return named ? address - Address.ACCUMULATOR : -1;
  }
}
