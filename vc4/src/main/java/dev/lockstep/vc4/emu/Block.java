package dev.lockstep.vc4.emu;

import static dev.lockstep.vc4.isa.Chip.INSTRUCTION_BYTES;

import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Signal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive instructions, up to the last delay slot of a branch or a thread's end.
 *
 * <p>Delay slots can reach into the next block, as those of a branch in another's last slot do. A
 * block is therefore known by its address and by the slots that are still due when it starts.
 */
final class Block {
  /** Longer methods exceed what the JIT compiler inlines. */
  private static final int MAX_LENGTH = 32;

  /** After this many times the runs that earned a translation, everything is worth inlining. */
  private static final int HOTTER = 20;

  /** In a count of delay slots, those of a thread's end are multiples of this. */
  private static final int END_SLOT = Chip.BRANCH_DELAY_SLOTS + 1;

  final int address;
  final int dueAtEntry;
  final Decoded[] instructions;
  final int dueAtExit;
  final boolean endsThread;

  private @Nullable Translation translation;
  private long runs;

  /** Decodes from an address that is in memory. */
  Block(Memory memory, int address, int dueAtEntry) {
    this.address = address;
    this.dueAtEntry = dueAtEntry;
    List<Decoded> decoded = new ArrayList<>();
    int toLanding = dueAtEntry % END_SLOT;
    int toEnd = dueAtEntry / END_SLOT;
    boolean lands;
    boolean ends;
    do {
      long word = fetch(memory, addressOf(decoded.size()));
      boolean branches = Signal.of(word) == Signal.BRANCH;
      lands = toLanding == 1;
      ends = toEnd == 1;
      decoded.add(
          (branches && toLanding > 1)
              ? Decoded.failing(word, tooClose())
              : Decoder.decode(word, addressOf(decoded.size()), lands));
      toLanding = branches ? Chip.BRANCH_DELAY_SLOTS : Math.max(0, toLanding - 1);
      toEnd =
          toEnd > 0 ? toEnd - 1 : Signal.of(word) == Signal.THREAD_END ? Chip.END_DELAY_SLOTS : 0;
    } while (!lands
        && !ends
        && decoded.size() < MAX_LENGTH
        && canFetch(memory, addressOf(decoded.size())));
    instructions = withoutUnseenLatches(decoded);
    dueAtExit = toEnd * END_SLOT + toLanding;
    endsThread = ends;
  }

  private static Fault tooClose() {
    return new Fault(
        "branch",
        "branches too soon after another branch, which crashes the hardware",
        "put two other instructions between them");
  }

  static boolean canFetch(Memory memory, int address) {
    return memory.has(address) && memory.has(address + Integer.BYTES);
  }

  private static long fetch(Memory memory, int address) {
    return Integer.toUnsignedLong(memory.word(address))
        | ((long) memory.word(address + Integer.BYTES) << Integer.SIZE);
  }

  /** Nearly every instruction latches, and nearly always a later one replaces the value unseen. */
  private static Decoded[] withoutUnseenLatches(List<Decoded> decoded) {
    Decoded[] trimmed = new Decoded[decoded.size()];
    Set<Integer> replaced = new HashSet<>();
    for (int i = trimmed.length - 1; i >= 0; i--) {
      Deque<Action> kept = new ArrayDeque<>();
      for (Action action : List.of(decoded.get(i).actions()).reversed()) {
        if (action instanceof Action.Echo echo) {
          replaced.remove(echo.latch());
        }
        if (!(action instanceof Action.Latch latch) || replaced.add(latch.latch())) {
          kept.addFirst(action);
        }
      }
      trimmed[i] = decoded.get(i).withActions(kept.toArray(new Action[0]));
    }
    return trimmed;
  }

  int addressOf(int index) {
    return address + index * INSTRUCTION_BYTES;
  }

  /** Tells whether an instruction shares nothing with other QPUs, not even a fetch of code. */
  boolean isPrivate(int index) {
    return instructions[index].isLocal()
        && index > 0
        && addressOf(index) % Observer.LINE_BYTES != 0;
  }

  /** Tells whether memory still has the words that were decoded. */
  boolean matches(Memory memory) {
    for (int i = 0; i < instructions.length; i++) {
      if (fetch(memory, addressOf(i)) != instructions[i].word()) {
        return false;
      }
    }
    return true;
  }

  /**
   * Runs from a QPU's place to the end or a stall, and returns the index that it reached.
   *
   * @param translateAfter the number of runs that are interpreted
   */
  int run(Qpu qpu, long translateAfter) {
    if (qpu.index > 0 && instructions[qpu.index].waits().length == 0) {
      return interpret(qpu, instructions.length);
    }
    long run = runs++;
    if (run < translateAfter) {
      return interpret(qpu, instructions.length);
    }
    if (translation == null || run == HOTTER * translateAfter + 1) {
      translation = Translation.of(instructions, translation != null);
    }
    return translation.run(qpu, qpu.index);
  }

  /** Runs as {@link #run} does, but stops before the index {@code end}. */
  int interpret(Qpu qpu, int end) {
    while (qpu.index < end && instructions[qpu.index].canIssue(qpu)) {
      for (Action action : instructions[qpu.index].actions()) {
        action.run(qpu);
      }
      qpu.index++;
    }
    return qpu.index;
  }
}
