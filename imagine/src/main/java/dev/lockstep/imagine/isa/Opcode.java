package dev.lockstep.imagine.isa;

import static dev.lockstep.imagine.isa.Setting.COMMUNICATION;
import static dev.lockstep.imagine.isa.Setting.DIVIDE;
import static dev.lockstep.imagine.isa.Setting.FLOAT;
import static dev.lockstep.imagine.isa.Setting.INTEGER;
import static dev.lockstep.imagine.isa.Setting.INTEGER_DIVIDE;
import static dev.lockstep.imagine.isa.Setting.LOGIC;
import static dev.lockstep.imagine.isa.Setting.MULTIPLY;
import static dev.lockstep.imagine.isa.Setting.ROOT;
import static dev.lockstep.imagine.isa.Setting.SCRATCHPAD_LATENCY;
import static dev.lockstep.imagine.isa.Unit.Kind.ADDER;
import static dev.lockstep.imagine.isa.Unit.Kind.CONTROLLER;
import static dev.lockstep.imagine.isa.Unit.Kind.DIVIDER;
import static dev.lockstep.imagine.isa.Unit.Kind.MULTIPLIER;
import static dev.lockstep.imagine.isa.Unit.Kind.SCRATCHPAD_READ;
import static dev.lockstep.imagine.isa.Unit.Kind.SCRATCHPAD_WRITE;
import static dev.lockstep.imagine.isa.Unit.Kind.STREAM;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The operations. Those up to {@link #DATA_IN} are in the real listing, and the rest are
 * Lockstep's. In a meaning, a, b and c are the operands in the order of the unit's inputs.
 */
public enum Opcode {
  NONE(CONTROLLER, null, 0, 0, "nothing"),
  SPREAD(SCRATCHPAD_READ, SCRATCHPAD_LATENCY, 1, 1, "the scratchpad's word at `SP_BASE` + a"),
  SPREAD_WT(
      SCRATCHPAD_READ,
      SCRATCHPAD_LATENCY,
      1,
      1,
      "the same, beside an `SPWRITE`, whose word it sees"),
  SPWRITE(SCRATCHPAD_WRITE, SCRATCHPAD_LATENCY, 2, 0, "stores `IN:1` at `SP_BASE` + `IN:2`"),
  COMMUCPERM(
      Unit.Kind.COMMUNICATION,
      COMMUNICATION,
      1,
      1,
      "a of the cluster that the pattern in `UCRF_RD` names"),
  DATA_IN(STREAM, null, 0, 1, "the stream's next word for each cluster"),
  DATA_OUT(STREAM, null, 1, 0, "appends each cluster's a to the stream"),
  COMMCLPERM(Unit.Kind.COMMUNICATION, COMMUNICATION, 2, 1, "a of cluster b, modulo the clusters"),
  CONST(CONTROLLER, null, 0, 1, "`VALUE`, which `UCRF_WR` also puts in a microcontroller register"),
  UCREAD(CONTROLLER, null, 0, 1, "the microcontroller register `UCRF_RD`, in every cluster"),
  TEST(CONTROLLER, null, 1, 0, "notes whether a holds in any cluster, for a loop"),
  PASS(ADDER, LOGIC, 1, 1, "a"),
  AND(ADDER, LOGIC, 2, 1, "a & b"),
  OR(ADDER, LOGIC, 2, 1, "the bits of a or b"),
  XOR(ADDER, LOGIC, 2, 1, "a ^ b"),
  SHL(ADDER, LOGIC, 2, 1, "a shifted left by b modulo 32"),
  SHR(ADDER, LOGIC, 2, 1, "a shifted right, with zeros"),
  SAR(ADDER, LOGIC, 2, 1, "a shifted right, with its sign"),
  CLZ(ADDER, LOGIC, 1, 1, "the leading zeros of a"),
  POPCOUNT(ADDER, LOGIC, 1, 1, "the ones in a"),
  SELECT(ADDER, LOGIC, 3, 1, "a if c is not 0, or else b"),
  SHUFFLE(ADDER, LOGIC, 2, 1, "each byte of b picks that byte of a, or 0 if it is above 3"),
  FNEG(ADDER, LOGIC, 1, 1, "a with the other sign"),
  FABS(ADDER, LOGIC, 1, 1, "a without its sign"),
  IADD(ADDER, INTEGER, 2, 1, "a + b"),
  ISUB(ADDER, INTEGER, 2, 1, "a - b"),
  IADDS(ADDER, INTEGER, 2, 1, "a + b, saturated"),
  ISUBS(ADDER, INTEGER, 2, 1, "a - b, saturated"),
  IABD(ADDER, INTEGER, 2, 1, "the distance between a and b"),
  IMIN(ADDER, INTEGER, 2, 1, "the lesser"),
  IMAX(ADDER, INTEGER, 2, 1, "the greater"),
  IEQ(ADDER, INTEGER, 2, 1, "1 if a = b, or else 0"),
  INE(ADDER, INTEGER, 2, 1, "1 if they differ"),
  ILT(ADDER, INTEGER, 2, 1, "1 if a < b"),
  ILE(ADDER, INTEGER, 2, 1, "1 if a <= b"),
  ULT(ADDER, INTEGER, 2, 1, "1 if a < b, without signs"),
  ULE(ADDER, INTEGER, 2, 1, "1 if a <= b, without signs"),
  IADD16(ADDER, INTEGER, 2, 1, "a + b in each signed half"),
  ISUB16(ADDER, INTEGER, 2, 1, "a - b in each half"),
  IADDS16(ADDER, INTEGER, 2, 1, "a + b in each half, saturated"),
  ISUBS16(ADDER, INTEGER, 2, 1, "a - b in each half, saturated"),
  IABD16(ADDER, INTEGER, 2, 1, "the distance in each half"),
  ILT16(ADDER, INTEGER, 2, 1, "all ones in each half where a < b"),
  UADD8(ADDER, INTEGER, 2, 1, "a + b in each unsigned byte"),
  USUB8(ADDER, INTEGER, 2, 1, "a - b in each byte"),
  UADDS8(ADDER, INTEGER, 2, 1, "a + b in each byte, saturated"),
  USUBS8(ADDER, INTEGER, 2, 1, "a - b in each byte, saturated"),
  UABD8(ADDER, INTEGER, 2, 1, "the distance in each byte"),
  ULT8(ADDER, INTEGER, 2, 1, "all ones in each byte where a < b"),
  FEQ(ADDER, INTEGER, 2, 1, "1 if the floats are equal"),
  FNE(ADDER, INTEGER, 2, 1, "1 if they differ, or one is a NaN"),
  FLT(ADDER, INTEGER, 2, 1, "1 if a < b"),
  FLE(ADDER, INTEGER, 2, 1, "1 if a <= b"),
  FADD(ADDER, FLOAT, 2, 1, "a + b in floats"),
  FSUB(ADDER, FLOAT, 2, 1, "a - b in floats"),
  ITOF(ADDER, FLOAT, 1, 1, "the float nearest to the integer a"),
  FTOI(ADDER, FLOAT, 1, 1, "a cut toward zero and saturated; 0 for a NaN"),
  FMUL(MULTIPLIER, MULTIPLY, 2, 1, "a * b in floats"),
  IMUL(MULTIPLIER, MULTIPLY, 2, 2, "the low and the high word of a * b"),
  UMUL(MULTIPLIER, MULTIPLY, 2, 2, "the same, without signs"),
  IMUL16(
      MULTIPLIER, MULTIPLY, 2, 2, "the low and the high halves of the products of signed halves"),
  FDIV(DIVIDER, DIVIDE, 2, 1, "a / b in floats"),
  FSQRT(DIVIDER, ROOT, 1, 1, "the square root of a"),
  IDIV(DIVIDER, INTEGER_DIVIDE, 2, 2, "the quotient and the remainder; both 0 if b is 0"),
  UDIV(DIVIDER, INTEGER_DIVIDE, 2, 2, "the same, without signs");

  private static final Map<String, Opcode> BY_NAME =
      Stream.of(values()).collect(Collectors.toUnmodifiableMap(Opcode::name, opcode -> opcode));

  private final Unit.Kind kind;
  private final @Nullable Setting latency;
  private final int operands;
  private final int results;
  private final String meaning;

  Opcode(Unit.Kind kind, @Nullable Setting latency, int operands, int results, String meaning) {
    this.kind = kind;
    this.latency = latency;
    this.operands = operands;
    this.results = results;
    this.meaning = meaning;
  }

  public static Optional<Opcode> named(String name) {
    return Optional.ofNullable(BY_NAME.get(name));
  }

  public Unit.Kind kind() {
    return kind;
  }

  /** Returns the setting that gives its latency, or null if that is always 1. */
  public @Nullable Setting latency() {
    return latency;
  }

  public int operands() {
    return operands;
  }

  public int results() {
    return results;
  }

  public String meaning() {
    return meaning;
  }

  public boolean isCommutative() {
    return switch (this) {
      case AND, OR, XOR, IADD, IMIN, IMAX, IEQ, INE, FEQ, FNE, FADD, FMUL, IMUL, UMUL -> true;
      default -> false;
    };
  }
}
