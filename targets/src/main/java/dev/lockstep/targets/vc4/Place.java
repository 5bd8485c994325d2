package dev.lockstep.targets.vc4;

import static java.util.Objects.requireNonNull;

import dev.lockstep.vc4.isa.Address;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Register;
import dev.lockstep.vc4.isa.SmallImmediate;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What an instruction reads or writes. Each is one object, so they compare by identity. */
final class Place {
  /** How an instruction reaches a place. */
  enum Kind {
    /** A register that is yet to be chosen. */
    VIRTUAL,
    ACCUMULATOR,
    FILE_A,
    FILE_B,
    EITHER_FILE,
    /** A small constant, which takes the place of a read from file B. */
    IMMEDIATE
  }

  private static final int ACCUMULATORS = 4;

  static final List<Place> R = numbered(Kind.ACCUMULATOR, "r", ACCUMULATORS);
  static final List<Place> A = numbered(Kind.FILE_A, "ra", Chip.FILE_REGISTERS);
  static final List<Place> B = numbered(Kind.FILE_B, "rb", Chip.FILE_REGISTERS);
  static final Place R4 = new Place(Kind.ACCUMULATOR, ACCUMULATORS, "r4");
  static final Place R5 = new Place(Kind.ACCUMULATOR, ACCUMULATORS + 1, "r5");
  static final Place NOTHING = new Place(Kind.EITHER_FILE, Address.NOTHING, "-");
  static final Place UNIFORM = named("unif");
  static final Place UNIFORM_POINTER = named("unif_addr");
  static final Place LANE = named("elem_num");
  static final Place BROADCAST = named("r5rep");
  static final Place VPM = named("vpm");
  static final Place READ_SETUP = named("vr_setup");
  static final Place WRITE_SETUP = named("vw_setup");
  static final Place LOAD_ADDRESS = named("vr_addr");
  static final Place STORE_ADDRESS = named("vw_addr");
  static final Place LOAD_WAIT = named("vr_wait");
  static final Place STORE_WAIT = named("vw_wait");
  static final Place MUTEX = named("mutex");
  static final Place RECIPROCAL = named("recip");
  static final Place RSQRT = named("recipsqrt");
  static final List<Place> TMUS = List.of(named("t0s"), named("t1s"));

  /** Holds the address of a routine that is called, and then the way back. */
  static final Place LINK = A.getLast();

  private static final List<Place> IMMEDIATES =
      IntStream.range(0, SmallImmediate.ROTATION).mapToObj(Place::ofCode).toList();

  final Kind kind;

  /** The address, the code of an immediate, or what tells a virtual register from the others. */
  final int number;

  private final String name;

  private Place(Kind kind, int number, String name) {
    this.kind = kind;
    this.number = number;
    this.name = name;
  }

  private static List<Place> numbered(Kind kind, String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> new Place(kind, i, prefix + i)).toList();
  }

  private static Place named(String name) {
    Register register = requireNonNull(Register.BY_NAME.get(name));
    Kind one = register.files() == Register.FILE_A ? Kind.FILE_A : Kind.FILE_B;
    return new Place(
        register.files() == Register.EITHER_FILE ? Kind.EITHER_FILE : one,
        register.address(),
        name);
  }

  private static Place ofCode(int code) {
    int bits = SmallImmediate.value(code);
    boolean isFloat = code >= SmallImmediate.FIRST_FLOAT;
    return new Place(
        Kind.IMMEDIATE,
        code,
        isFloat ? Float.toString(Float.intBitsToFloat(bits)) : Integer.toString(bits));
  }

  static Place virtual(int number) {
    return new Place(Kind.VIRTUAL, number, "v");
  }

  /** Returns the small immediate with some bits, or null if there is none. */
  static @Nullable Place immediate(int bits) {
    int code = SmallImmediate.codeOf(bits);
    return code < 0 ? null : IMMEDIATES.get(code);
  }

  static Place small(int bits) {
    return requireNonNull(immediate(bits));
  }

  boolean isVirtual() {
    return kind == Kind.VIRTUAL;
  }

  /** Tells whether it is a register of a file, whose new value takes an instruction to arrive. */
  boolean isInFile() {
    return (kind == Kind.FILE_A || kind == Kind.FILE_B) && number < Chip.FILE_REGISTERS;
  }

  /** Tells whether it belongs to the VPM, its DMA engines or the mutex. */
  boolean isShared() {
    return !isValue() && number >= Address.VPM && number <= Address.MUTEX;
  }

  /** Tells whether it is a virtual register or a constant. */
  boolean isValue() {
    return isVirtual() || kind == Kind.IMMEDIATE;
  }

  /** Tells whether reading it does something. */
  boolean isStream() {
    return isShared() || this == UNIFORM;
  }

  @Override
  public String toString() {
    return isVirtual() ? name + number : name;
  }
}
