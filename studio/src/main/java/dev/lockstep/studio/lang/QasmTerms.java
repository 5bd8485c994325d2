package dev.lockstep.studio.lang;

import dev.lockstep.studio.lang.Language.Term;
import dev.lockstep.vc4.isa.AddOp;
import dev.lockstep.vc4.isa.AluOp;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Condition;
import dev.lockstep.vc4.isa.MulOp;
import dev.lockstep.vc4.isa.Register;
import dev.lockstep.vc4.isa.Signal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Puts the QPU's tables of operations, signals, conditions and registers into words. */
final class QasmTerms {
  private static final String OTHERS =
      """
      mov | Copies a register or a constant, on whichever unit is free.
      ldi | Loads 32 bits into every lane.
      ldipes ldipeu | Loads a number of two bits into each lane.
      bra | Branches to an address, after three more instructions.
      brr | Branches to r:label, after three more instructions.
      sacq | Takes one from a semaphore, and waits while it is 0.
      srel | Adds one to a semaphore.
      setf | Sets the flags Z, N and C of each lane from the result.
      allz allnz anyz anynz alln allnn anyn anynn allc allcc anyc anycc | Branches if all or any of the lanes have the flag set, or clear.
      .set .const | Names a value or a register.
      .macro .endm | Defines a macro: its name, then its parameters.
      .func .endf | Defines a function of values.
      .rep .foreach .endr | Repeats lines with a counter, or for each of some values.
      .if .ifset .elseif .else .endif | Chooses lines while assembling.
      .include | Reads another file here.
      .assert | Fails unless a value is true.
      .int .long .short .byte .float | Data.
      """;

  static final List<Term> ALL =
      Stream.of(
              Stream.<AluOp>concat(AddOp.ALL.stream(), MulOp.ALL.stream()).map(QasmTerms::describe),
              Signal.ALL.stream()
                  .map(
                      signal ->
                          new Term(signal.mnemonic(), "Signal: " + Words.plain(signal) + ".")),
              Condition.ALL.stream()
                  .map(
                      when ->
                          new Term(
                              when.suffix(),
                              "Writes only the lanes with: " + Words.plain(when) + ".")),
              Register.BY_NAME.entrySet().stream()
                  .map(named -> new Term(named.getKey(), describe(named.getValue()))),
              Words.table(OTHERS).stream())
          .flatMap(terms -> terms)
          .filter(term -> !term.name().isEmpty())
          .toList();

  private QasmTerms() {}

  private static Term describe(AluOp op) {
    String meaning = op instanceof AddOp add ? meaning(add) : meaning((MulOp) op);
    return new Term(
        op.mnemonic(),
        op.unit()
            + " unit: "
            + meaning
            + (op.readsFloats() && op.givesFloat() ? ", in floats" : "")
            + ". Inputs: "
            + op.inputs()
            + ".");
  }

  private static String meaning(AddOp op) {
    return switch (op) {
      case NOP -> "nothing";
      case FADD, ADD -> "x + y";
      case FSUB, SUB -> "x - y";
      case FMIN, MIN -> "the lesser of x and y";
      case FMAX, MAX -> "the greater of x and y";
      case FMINABS -> "the lesser of |x| and |y|";
      case FMAXABS -> "the greater of |x| and |y|";
      case FTOI -> "the float x as an integer";
      case ITOF -> "the integer x as a float";
      case SHR -> "x shifted right by y, with zeros";
      case ASR -> "x shifted right by y, with its sign";
      case ROR -> "x rotated right by y";
      case SHL -> "x shifted left by y";
      case AND, OR, XOR, NOT -> "bitwise " + op.mnemonic();
      case CLZ -> "the leading zeros of x";
      case V8ADDS -> meaning(MulOp.V8ADDS);
      case V8SUBS -> meaning(MulOp.V8SUBS);
    };
  }

  private static String meaning(MulOp op) {
    return switch (op) {
      case NOP -> "nothing";
      case FMUL -> "x * y";
      case MUL24 -> "the product of the low 24 bits of x and y";
      case V8MULD -> "x * y / 255 in each byte";
      case V8MIN -> "the lesser in each byte";
      case V8MAX -> "the greater in each byte";
      case V8ADDS -> "x + y in each byte, saturated";
      case V8SUBS -> "x - y in each byte, saturated";
    };
  }

  private static String describe(Register register) {
    if (register.isSemaphore()) {
      return (register.allows(Register.ACQUIRE) ? "Takes from" : "Adds to")
          + " semaphore "
          + register.address()
          + ".";
    }
    String file =
        register.files() == Register.EITHER_FILE
            ? "either file"
            : register.allows(Register.FILE_A) ? "file A" : "file B";
    if (register.address() < Chip.FILE_REGISTERS) {
      return "A register of " + file + ". The instruction just after a write cannot read it.";
    }
    String longest =
        Register.BY_NAME.entrySet().stream()
            .filter(named -> named.getValue().equals(register))
            .map(Map.Entry::getKey)
            .max(Comparator.comparingInt(String::length))
            .orElseThrow();
    if (longest.matches("r\\d")) {
      return "An accumulator. The next instruction can read what is written to it.";
    }
    String access =
        !register.allows(Register.WRITE)
            ? "read"
            : register.allows(Register.READ) ? "read and written" : "written";
    return longest.replace('_', ' ')
        + ": address "
        + register.address()
        + " of "
        + file
        + ", which is "
        + access
        + ".";
  }
}
