package dev.lockstep.vc4.asm;

import dev.lockstep.vc4.isa.AddOp;
import dev.lockstep.vc4.isa.Address;
import dev.lockstep.vc4.isa.AluOp;
import dev.lockstep.vc4.isa.BranchCondition;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Condition;
import dev.lockstep.vc4.isa.Field;
import dev.lockstep.vc4.isa.Instruction;
import dev.lockstep.vc4.isa.LoadMode;
import dev.lockstep.vc4.isa.Register;
import dev.lockstep.vc4.isa.Signal;
import dev.lockstep.vc4.isa.SmallImmediate;
import dev.lockstep.vc4.isa.Unit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/**
 * Spells one word that has no reserved code. The plainest spelling leaves choices to the assembler,
 * and each of the flags below takes one of them away.
 */
final class WordText {
  /** Names the real operations and their units, and never {@code mov}. */
  static final int OPERATIONS = 1;

  /** Reads {@code rb32} for {@code unif}, which says through which file. */
  static final int READ_FILES = 2;

  /** The same for targets. */
  static final int WRITE_FILES = 4;

  /** Floats with more characters than this are more likely bit patterns. */
  private static final int LONGEST_FLOAT = 7;

  private final long word;
  private final Instruction instruction;
  private final int explicit;
  private final boolean floats;

  WordText(long word, int explicit, boolean floats) {
    this.word = word;
    this.instruction = new Instruction(word);
    this.explicit = explicit;
    this.floats = floats;
  }

  String text() {
    if (instruction.isBranch()) {
      return branch(integer(Field.IMMEDIATE.get(word)));
    }
    return instruction.isAlu() ? alu() : load();
  }

  private boolean names(int flag) {
    return (explicit & flag) != 0;
  }

  /** Spells a branch with some text for its constant. */
  String branch(String constant) {
    int condition = Field.BRANCH_CONDITION.get(word);
    int register = instruction.read(Register.FILE_A);
    List<String> operands = new ArrayList<>(List.of(target(Unit.ADD)));
    boolean twoLinks = instruction.written(Unit.MUL) != Instruction.NONE;
    if (twoLinks) {
      operands.add(target(Unit.MUL));
    }
    if (register != Instruction.NONE || twoLinks) {
      operands.add(register == Instruction.NONE ? "-" : "ra" + register);
    }
    if (register == Instruction.NONE || twoLinks || !constant.equals("0")) {
      operands.add(constant);
    }
    return (Field.BRANCH_RELATIVE.isSet(word) ? "brr" : "bra")
        + (condition == BranchCondition.ALWAYS ? "" : "." + BranchCondition.SUFFIXES.get(condition))
        + (Field.SET_FLAGS.isSet(word) ? ".setf " : " ")
        + String.join(", ", operands);
  }

  private String load() {
    LoadMode mode = Objects.requireNonNull(LoadMode.ofCode(Field.LOAD_MODE.get(word)));
    int bits = Field.IMMEDIATE.get(word);
    String name = names(OPERATIONS) ? "ldi" : "mov";
    String value = number(bits, looksLikeFloat(bits));
    if (mode == LoadMode.SEMAPHORE) {
      name = Field.SEMAPHORE_ACQUIRE.isSet(word) ? "sacq" : "srel";
      value = integer((int) Field.SEMAPHORE_ACQUIRE.with(bits, 0));
    } else if (mode != LoadMode.WORD) {
      boolean signed = mode == LoadMode.SIGNED_LANES;
      name = !names(OPERATIONS) ? name : signed ? "ldipes" : "ldipeu";
      value = lanes(bits, mode);
    }
    String add = name + suffixes(Unit.ADD) + " " + target(Unit.ADD) + ", " + value;
    if (Field.MUL_WRITE.get(word) == Address.NOTHING) {
      return add;
    }
    boolean addIsIdle = Field.ADD_WRITE.get(word) == Address.NOTHING && !setsFlags(Unit.ADD);
    return ((addIsIdle && !names(OPERATIONS)) ? "nop" : add)
        + ("; " + name + suffixes(Unit.MUL) + " " + target(Unit.MUL) + ", " + value);
  }

  private static String lanes(int bits, LoadMode mode) {
    StringJoiner lanes = new StringJoiner(",", "[", "]");
    for (int lane = 0; lane < Chip.LANES; lane++) {
      lanes.add(Integer.toString(mode.lane(bits, lane)));
    }
    return lanes.toString();
  }

  private String alu() {
    List<String> parts = new ArrayList<>();
    for (Unit unit : Unit.ALL) {
      if (!isIdle(unit)) {
        parts.add(operation(unit));
      } else if (names(OPERATIONS) && isFoldable()) {
        parts.add(unit == Unit.ADD ? "anop" : "mnop");
      } else if (unit == Unit.ADD
          && !isIdle(Unit.MUL)
          && (names(OPERATIONS) || instruction.copies(Unit.MUL))) {
        parts.add("nop");
      }
    }
    for (int port : List.of(Unit.INPUT_A, Unit.INPUT_B)) {
      boolean reads =
          isSmall(port)
              ? instruction.rotation() == Instruction.NONE
              : address(port) != Address.NOTHING;
      if (reads && !instruction.uses(Unit.ADD, port) && !instruction.uses(Unit.MUL, port)) {
        parts.add("read " + input(port));
      }
    }
    if (!instruction.signal().mnemonic().isEmpty()) {
      parts.add(instruction.signal().mnemonic());
    }
    return parts.isEmpty() ? "nop" : String.join("; ", parts);
  }

  private boolean isFoldable() {
    return Folding.apply(word) != word;
  }

  private AluOp op(Unit unit) {
    return Objects.requireNonNull(instruction.op(unit));
  }

  private boolean isIdle(Unit unit) {
    return op(unit).inputs() == 0
        && unit.write().get(word) == Address.NOTHING
        && !(unit == Unit.MUL && (setsFlags(unit) || instruction.rotation() != Instruction.NONE));
  }

  private String operation(Unit unit) {
    AluOp op = op(unit);
    boolean moves = instruction.copies(unit) && !names(OPERATIONS);
    boolean pinned =
        op.inputs() == 0 || (names(OPERATIONS) && (op == AddOp.V8ADDS || op == AddOp.V8SUBS));
    StringBuilder text = new StringBuilder(!pinned ? "" : unit == Unit.ADD ? "a" : "m");
    text.append(moves ? "mov" : op.mnemonic()).append(suffixes(unit));
    text.append(' ').append(target(unit));
    int rotation = unit == Unit.MUL ? instruction.rotation() : Instruction.NONE;
    String amount = rotation == 0 ? "r5" : Integer.toString(rotation);
    boolean onSources =
        op.inputs() > 0
            && !instruction.uses(unit, Unit.INPUT_B)
            && !unpacks(unit.input(0).get(word))
            && !unpacks(unit.input(1).get(word));
    if (rotation != Instruction.NONE && !onSources) {
      text.append(" << ").append(amount);
    }
    for (int i = 0; i < (moves ? 1 : op.inputs()); i++) {
      int code = unit.input(i).get(word);
      text.append(", ").append(input(code));
      if (unpacks(code)) {
        int part = Field.UNPACK.get(word);
        text.append('.').append(part == Packing.REPLICATED ? "8dr" : Packing.PARTS.get(part));
      }
      if (rotation != Instruction.NONE && onSources) {
        text.append(" >> ").append(amount);
      }
    }
    return text.toString();
  }

  private boolean unpacks(int input) {
    return Field.UNPACK.isSet(word)
        && (Field.PACK_MUL.isSet(word)
            ? input == Unit.INPUT_R4
            : input == Unit.INPUT_A && address(input) < Chip.FILE_REGISTERS);
  }

  private boolean setsFlags(Unit unit) {
    return Field.SET_FLAGS.isSet(word) && unit == instruction.flagSource();
  }

  private String suffixes(Unit unit) {
    Condition condition = instruction.condition(unit);
    boolean matters = setsFlags(unit) || unit.write().get(word) != Address.NOTHING;
    return ((matters && condition != Condition.ALWAYS) ? "." + condition.suffix() : "")
        + (setsFlags(unit) ? ".setf" : "");
  }

  private String target(Unit unit) {
    Register target = instruction.target(unit);
    String name = register(target, names(WRITE_FILES));
    int pack = instruction.isBranch() ? 0 : Field.PACK.get(word);
    if (unit == Unit.MUL && instruction.colourMode() != 0) {
      return name + "." + Packing.PARTS.get(instruction.colourMode()) + "sf";
    }
    if (pack != 0 && instruction.colourMode() == 0 && target.allows(Register.FILE_A)) {
      String part = Packing.PARTS.get(pack % Packing.SATURATED);
      return name + "." + part + (pack >= Packing.SATURATED ? "s" : "");
    }
    return name;
  }

  private static String register(Register register, boolean byNumber) {
    if (byNumber) {
      return (register.allows(Register.FILE_A) ? "ra" : "rb") + register.address();
    }
    return register.address() == Address.NOTHING ? "-" : register.name();
  }

  private boolean isSmall(int input) {
    return input == Unit.INPUT_B && instruction.signal() == Signal.SMALL_IMMEDIATE;
  }

  private int address(int port) {
    return (port == Unit.INPUT_A ? Field.READ_A : Field.READ_B).get(word);
  }

  private String input(int code) {
    if (code < Unit.INPUT_A) {
      return "r" + code;
    }
    if (isSmall(code)) {
      int bits = SmallImmediate.value(address(code));
      return number(bits, bits > Chip.LANES);
    }
    int file = code == Unit.INPUT_A ? Register.FILE_A : Register.FILE_B;
    return register(
        new Register(address(code), Register.READ | file),
        names(READ_FILES) || address(code) == Address.NOTHING);
  }

  private static boolean looksLikeFloat(int bits) {
    String text = Float.toString(Float.intBitsToFloat(bits));
    // -2.0 is far more often the first of the DMA stride setups.
    return bits != Float.floatToRawIntBits(-2)
        && Math.abs(Math.getExponent(Float.intBitsToFloat(bits))) < 20
        && text.length() <= LONGEST_FLOAT;
  }

  private String number(int bits, boolean isFloat) {
    return (isFloat && floats) ? Float.toString(Float.intBitsToFloat(bits)) : integer(bits);
  }

  private static String integer(int bits) {
    if (bits > -256 && bits <= 256) {
      return Integer.toString(bits);
    }
    return "0x"
        + ((bits >>> 16) == 0 ? Integer.toHexString(bits) : HexFormat.of().toHexDigits(bits));
  }
}
