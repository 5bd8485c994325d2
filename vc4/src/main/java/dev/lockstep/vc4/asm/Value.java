package dev.lockstep.vc4.asm;

import dev.lockstep.vc4.isa.LoadMode;
import dev.lockstep.vc4.isa.Register;
import org.jspecify.annotations.Nullable;

/** What an expression gives. Registers and labels are values as numbers are. */
sealed interface Value {
  /** Names the kind of value in a message. */
  String kind();

  static Int of(boolean truth) {
    return new Int(truth ? 1 : 0);
  }

  /** A number of either kind. */
  sealed interface Numeric extends Value {
    double real();

    /** Returns it as an operand of 32 bits. */
    default int bits() {
      return this instanceof Int(long value) ? (int) value : Float.floatToIntBits((float) real());
    }

    default boolean fitsWord() {
      return !(this instanceof Int whole) || whole.fits(Integer.SIZE);
    }
  }

  record Int(long value) implements Numeric {
    /** Tells whether so many bits hold it, signed or unsigned. */
    boolean fits(int bits) {
      return bits == Long.SIZE || (value >> bits) == 0 || (value >> (bits - 1)) == -1;
    }

    @Override
    public String kind() {
      return "an integer";
    }

    @Override
    public double real() {
      return (double) value;
    }
  }

  record Real(double real) implements Numeric {
    @Override
    public String kind() {
      return "a float";
    }
  }

  /** What only a load immediate gives. A program writes it as two bits for each lane. */
  record Load(int bits, LoadMode mode) implements Value {
    @Override
    public String kind() {
      return "a per-lane constant";
    }
  }

  /**
   * A register, with what was written around it.
   *
   * @param rotation n for {@code >> n}, from 0 to 15, or {@link #BY_R5}
   */
  record Reg(Register register, int rotation, Suffixes suffixes) implements Value {
    static final int BY_R5 = 16;
    static final Reg NOTHING = new Reg(Register.NOTHING, 0, Suffixes.NONE);

    /** Returns how it is unpacked as a source. */
    @Nullable Packing unpacking() {
      return suffixes.unpacking() != null ? suffixes.unpacking() : suffixes.packing();
    }

    @Override
    public String kind() {
      return register.isSemaphore() ? "a semaphore" : "a register";
    }
  }

  /** A distance in bytes from a label, whose own address may not be known yet. */
  record Label(String key, long offset) implements Value {
    @Override
    public String kind() {
      return "a label";
    }
  }
}
