package dev.lockstep.targets.mncore2.chip.move;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Computes weighted sums of the bits of a lane's own number, from the fixed operands that tell a PE
 * where it is. The weights are by {@link Slot}. Equal parts are computed once.
 */
public final class UnitNumbers {
  /** A fixed operand and the slots that it spells. */
  private record Id(String operand, int from, int to) {}

  private static final List<Id> IDS =
      List.of(
          new Id("$subpeid", Slot.PE, Slot.MAB),
          new Id("$mabid", Slot.MAB, Slot.L1B),
          new Id("$peid", Slot.PE, Slot.L1B),
          new Id("$l1bid", Slot.L1B, Slot.SIDE),
          new Id("$l2bid", Slot.SIDE, Slot.COUNT));

  private final Listing listing;
  private final Map<String, String> computed = new HashMap<>();

  UnitNumbers(Listing listing) {
    this.listing = listing;
  }

  /** Returns the name of what an instruction, given without its destination, computes. */
  public String value(String instruction) {
    String name = computed.get(instruction);
    if (name == null) {
      name = listing.code().fresh("n");
      computed.put(instruction, name);
      listing.add(instruction, name);
    }
    return name;
  }

  /** Returns the name of a constant in both words. */
  public String constant(int bits) {
    return value(immediate("imm", bits));
  }

  /** Returns the name of a constant long word. */
  public String longConstant(long bits) {
    int high = (int) (bits >> Integer.SIZE);
    if (high == (int) bits) {
      return constant(high);
    }
    String name = listing.code().fresh("n");
    listing.add(immediate("imm", high), name + ":0v2");
    listing.add(immediate("imm", (int) bits), name + ":1v2");
    return name;
  }

  /** Spells an immediate without its destination. */
  public static String immediate(String mnemonic, int bits) {
    return mnemonic + " i\"" + bits + "\"";
  }

  /** Writes a sum, in each 32-bit word. */
  void write(int[] weights, String destination) {
    listing.add(sum(weights), destination);
  }

  /** Returns the name of a mask of the lanes whose sum is a number. */
  String mask(int[] weights, int number) {
    String mask = "?" + listing.code().fresh("m").substring(1);
    listing.add(
        number == 0 ? sum(weights) : "ixor " + operand(sum(weights)) + " " + constant(number),
        mask);
    return mask;
  }

  /** Returns the last instruction of a sum, without its destination. */
  public String sum(int[] weights) {
    String total = null;
    for (int slot = Slot.PE; slot < Slot.COUNT; slot++) {
      if (weights[slot] == 0) {
        continue;
      }
      int from = slot;
      while (slot + 1 < Slot.COUNT
          && slot + 1 != Slot.L1B
          && slot + 1 != Slot.SIDE
          && weights[slot + 1] == 2 * weights[slot]) {
        slot++;
      }
      total = add(total, field(from, slot + 1, weights[from]));
    }
    if (weights[Slot.WORD] == 1) {
      // A carry out of the lower word would need a sum of -1 there.
      boolean natural = total != null && IntStream.of(weights).allMatch(weight -> weight >= 0);
      return natural ? "linc " + value(requireNonNull(total)) : add(total, "linc " + constant(0));
    }
    if (weights[Slot.WORD] != 0) {
      String lower = value("ullsr " + constant(weights[Slot.WORD]) + " " + constant(Integer.SIZE));
      total = add(total, "lpassa " + lower);
    }
    return total == null ? immediate("imm", 0) : total;
  }

  /** Returns the instruction that adds the results of two, of which the first may be missing. */
  public String add(@Nullable String total, String term) {
    if (total == null) {
      return term;
    }
    return total.startsWith("ipassa ")
        ? "iadd " + operand(total) + " " + value(term)
        : "iadd " + operand(term) + " " + value(total);
  }

  private String operand(String instruction) {
    return instruction.startsWith("ipassa ")
        ? instruction.substring("ipassa ".length())
        : value(instruction);
  }

  /** Returns a multiple of the number that some neighbouring slots spell. */
  private String field(int from, int to, int weight) {
    Id id =
        IDS.stream().filter(each -> each.from <= from && to <= each.to).findFirst().orElseThrow();
    int low = from - id.from;
    int power = Integer.numberOfTrailingZeros(weight);
    String bits = "ipassa " + id.operand;
    if (to < id.to || (low > 0 && power > 0)) {
      bits = "iand " + id.operand + " " + constant(((1 << (to - from)) - 1) << low);
    }
    String unit = shifted(bits, power - low);
    String total = null;
    for (int bit : Digits.list(Math.abs(weight) >> power)) {
      total = add(total, shifted(unit, bit));
    }
    String product = requireNonNull(total);
    return weight > 0 ? product : "isub " + constant(0) + " " + value(product);
  }

  private String shifted(String instruction, int places) {
    if (places == 1) {
      return "iadd " + value(instruction) + " " + value(instruction);
    }
    return places == 0
        ? instruction
        : (places > 0 ? "ilsl " : "ilsr ")
            + operand(instruction)
            + " "
            + constant(Math.abs(places));
  }
}
