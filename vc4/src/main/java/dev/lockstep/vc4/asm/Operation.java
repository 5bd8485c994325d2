package dev.lockstep.vc4.asm;

import dev.lockstep.core.Span;
import dev.lockstep.vc4.asm.Mnemonic.Kind;
import dev.lockstep.vc4.asm.Statement.Phrase;
import dev.lockstep.vc4.asm.Value.Int;
import dev.lockstep.vc4.asm.Value.Label;
import dev.lockstep.vc4.asm.Value.Load;
import dev.lockstep.vc4.asm.Value.Numeric;
import dev.lockstep.vc4.asm.Value.Reg;
import dev.lockstep.vc4.isa.Address;
import dev.lockstep.vc4.isa.Field;
import dev.lockstep.vc4.isa.LoadMode;
import dev.lockstep.vc4.isa.Register;
import java.util.List;
import java.util.Objects;

/**
 * One instruction of a line, with its operands evaluated. It is not yet bound to a unit.
 *
 * @param suffixes those of the mnemonic and the target together
 * @param x the first source; a value that only a load immediate can give is {@link Load}
 * @param y the second source, or the first again
 */
record Operation(Span span, Mnemonic mnemonic, Suffixes suffixes, Reg target, Value x, Value y) {
  private static final int ACQUIRES = (int) Field.SEMAPHORE_ACQUIRE.with(0, 1);

  Kind kind() {
    return mnemonic.kind();
  }

  /** Tells whether it is a {@code nop} with no target, which only steers others to a unit. */
  boolean isIdle() {
    return kind() == Kind.NOP
        && target.register().address() == Address.NOTHING
        && suffixes.isEmpty();
  }

  boolean movesConstant() {
    return kind() == Kind.MOVE && x instanceof Numeric;
  }

  /** Adds the operations of a phrase: two if it has two targets, and otherwise one. */
  static void read(Phrase phrase, Pass pass, List<Operation> operations) {
    Mnemonic mnemonic = mnemonic(phrase, pass);
    Kind kind = mnemonic.kind();
    List<Expr> operands = phrase.operands();
    int count = operands.size();
    int targets =
        switch (kind) {
          case ALU -> 1;
          case NOP -> count;
          case READ, SIGNAL -> 0;
          case MOVE, LOAD, SEMAPHORE -> count - 1;
          case BRANCH -> count / 2;
        };
    Reg target = targets > 0 ? target(operands.getFirst(), pass) : Reg.NOTHING;
    Value x = count > targets ? source(operands.get(targets), mnemonic, pass) : Reg.NOTHING;
    Value y = count > targets + 1 ? source(operands.getLast(), mnemonic, pass) : x;
    if (kind == Kind.BRANCH && count == targets + 1) {
      y = Reg.NOTHING;
    } else if (kind == Kind.MOVE && targets == 2 && x instanceof Numeric number) {
      x = new Load(number.bits(), LoadMode.WORD);
    }
    Suffixes suffixes = phrase.suffixes().and(target.suffixes(), phrase.span());
    if (kind != Kind.BRANCH && suffixes.branch() != null) {
      throw Mistake.at(phrase.span(), "suffix", "only a branch takes `.all` and `.any` conditions");
    }
    if (targets == 0 && !suffixes.isEmpty()) {
      throw Mistake.at(phrase.span(), "suffix", "`" + phrase.name().name + "` takes no suffix");
    }
    operations.add(new Operation(phrase.span(), mnemonic, suffixes, target, x, y));
    if (targets == 2) {
      Reg second = target(operands.get(1), pass);
      operations.add(new Operation(phrase.span(), mnemonic, second.suffixes(), second, x, y));
    }
  }

  private static Mnemonic mnemonic(Phrase phrase, Pass pass) {
    Symbol name = phrase.name();
    Mnemonic mnemonic = name.mnemonic;
    if (mnemonic == null && name.macro != null) {
      throw Mistake.at(phrase.span(), "syntax", "a macro needs a line to itself, and no suffix");
    }
    if (mnemonic == null) {
      List<String> known = pass.symbols.names(symbol -> symbol.macro != null, Mnemonic.BY_NAME);
      throw Mistake.unknown(phrase.span(), "instruction or macro", name.name, known);
    }
    Kind kind = mnemonic.kind();
    int least = kind == Kind.ALU ? 1 + mnemonic.ops().getFirst().inputs() : kind.least;
    int most = Math.max(least, kind.most);
    int count = phrase.operands().size();
    if (count < least || count > most) {
      String wanted = least == most ? Integer.toString(least) : least + " to " + most;
      throw Mistake.at(
          phrase.span(),
          "arguments",
          "`" + name.name + "` takes " + wanted + " operands, not " + count);
    }
    return mnemonic;
  }

  private static Reg target(Expr operand, Pass pass) {
    Value value = operand.eval(pass);
    if (!(value instanceof Reg reg)) {
      throw Mistake.expected(operand.span(), "a register or `-` as the target", value);
    }
    if (!reg.register().allows(Register.WRITE)) {
      String hint = reg.register().accumulator() >= 0 ? ": write r5rep or r5quad" : "";
      throw Mistake.at(operand.span(), "register", "this register cannot be written" + hint);
    }
    return reg;
  }

  private static Value source(Expr operand, Mnemonic mnemonic, Pass pass) {
    Value value = operand.eval(pass);
    Span at = operand.span();
    Kind kind = mnemonic.kind();
    if (value instanceof Numeric number) {
      return constant(number, mnemonic, at, pass.ledger);
    }
    boolean loads = kind == Kind.MOVE || kind == Kind.LOAD;
    if (value instanceof Reg reg && reg.register().isSemaphore() && loads) {
      int acquires = reg.register().allows(Register.ACQUIRE) ? ACQUIRES : 0;
      return new Load(reg.register().address() | acquires, LoadMode.SEMAPHORE);
    }
    if (value instanceof Reg reg && kind != Kind.LOAD && kind != Kind.SEMAPHORE) {
      if (!reg.register().allows(Register.READ) && reg.register().accumulator() < 0) {
        throw Mistake.at(at, "register", "this register cannot be read");
      }
      if (reg.suffixes().setsFlags()
          || reg.suffixes().condition() != null
          || reg.suffixes().branch() != null) {
        throw Mistake.at(at, "suffix", "a source takes only an unpack mode as its suffix");
      }
      return reg;
    }
    if (value instanceof Load lanes && loads) {
      return mnemonic.code() == 0 ? lanes : new Load(lanes.bits(), mode(mnemonic));
    }
    if (value instanceof Label && kind == Kind.BRANCH) {
      return value;
    }
    throw Mistake.at(at, "type", "this instruction cannot take " + value.kind());
  }

  private static Value constant(Numeric number, Mnemonic mnemonic, Span at, Ledger ledger) {
    if (number instanceof Int whole && !whole.fitsWord()) {
      throw Mistake.at(at, "range", whole.value() + " does not fit 32 bits");
    }
    if (Double.isFinite(number.real()) && Float.isInfinite((float) number.real())) {
      ledger.warn(at, "range", "this is too large for a float, and becomes infinity");
    }
    if (mnemonic.kind() == Kind.SEMAPHORE) {
      if (!(number instanceof Int) || (mnemonic.code() == 0 && (number.bits() & ACQUIRES) != 0)) {
        throw Mistake.at(at, "range", "semaphores are numbered from 0 to 15");
      }
      return new Load(number.bits() | (mnemonic.code() * ACQUIRES), LoadMode.SEMAPHORE);
    }
    return mnemonic.kind() == Kind.LOAD ? new Load(number.bits(), mode(mnemonic)) : number;
  }

  private static LoadMode mode(Mnemonic load) {
    return Objects.requireNonNull(LoadMode.ofCode(load.code()));
  }
}
