package dev.lockstep.mncore2.check;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.DebugGet;
import dev.lockstep.mncore2.isa.DebugRange;
import dev.lockstep.mncore2.isa.L2Form;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Move;
import dev.lockstep.mncore2.isa.MvFields;
import dev.lockstep.mncore2.isa.MvLink;
import dev.lockstep.mncore2.isa.PeWord;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.isa.Statement;
import dev.lockstep.mncore2.isa.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Finds uses of memory that an MV may still be working on. On the emulator an MV is over when it is
 * issued, and on the hardware when its {@code wait} ends. One with no tag is taken to be over when
 * a later one is.
 */
final class TransferRaces {
  private static final int[] EVERY_L2B = IntStream.range(0, Chip.L2BS).toArray();

  private final List<Diagnostic> warnings = new ArrayList<>();

  /** The MVs that nothing has waited for, oldest first, by tag. */
  private final Map<Integer, Deque<Transfer>> running = new HashMap<>();

  /** The MVs that have touched each chunk of 16 long words; of each tag and kind only the last. */
  private final Map<Long, List<Claim>> claims = new HashMap<>();

  private static final class Transfer {
    final Program.Entry entry;
    final int index;
    final int tag;
    boolean over;

    Transfer(Program.Entry entry, int index, int tag) {
      this.entry = entry;
      this.index = index;
      this.tag = tag;
    }
  }

  private record Claim(Transfer by, boolean writes) {}

  /** Some chunks of one memory that a statement reads or writes. */
  private record Reach(
      Memory memory, int address, MvLink.Strand strand, int chunks, boolean writes) {
    static Reach of(Memory memory, int[] units, int address, int longWords, boolean writes) {
      int chunks = Math.ceilDiv(address % MvFields.CHUNK + longWords, MvFields.CHUNK);
      return new Reach(memory, address, new MvLink.Strand(units, 0, 1), chunks, writes);
    }

    int addressOf(int index) {
      return (address + strand.chunk(index) * MvFields.CHUNK) & (memory.size() - 1);
    }

    /** The chunk is in the low bits, which spread best in a hash table. */
    long key(int unit, int index) {
      return (long) (memory.ordinal() * Chip.L2BS + unit) * Memory.DRAM.size()
          + addressOf(index) / MvFields.CHUNK;
    }
  }

  private TransferRaces() {}

  static List<Diagnostic> warnings(Subject subject) {
    TransferRaces races = new TransferRaces();
    boolean testcaseBlamed = false;
    for (int index = subject.first();
        index < subject.entries().size() && !testcaseBlamed;
        index++) {
      int before = races.warnings.size();
      races.follow(subject.entries().get(index), index, subject.isOwn(index));
      // A testcase has a line for each long word, and one warning says it all.
      testcaseBlamed = !subject.isOwn(index) && races.warnings.size() > before;
    }
    return races.warnings;
  }

  private void follow(Program.Entry entry, int index, boolean own) {
    Statement statement = entry.statement();
    Move move = statement.move();
    if (statement instanceof PeWord word) {
      Step step = word.decode();
      if (step.waitTag() != 0) {
        await(entry, step.waitTag());
      }
      check(entry, reaches(step));
    } else if (move != null) {
      List<Reach> reaches = reaches(move);
      check(entry, reaches);
      Transfer transfer = new Transfer(entry, index, move.tag());
      running.computeIfAbsent(move.tag(), _ -> new ArrayDeque<>()).add(transfer);
      reaches.forEach(reach -> claim(reach, transfer));
    } else if (statement instanceof DebugGet get && !own) {
      DebugRange range = get.range();
      check(
          entry,
          List.of(
              Reach.of(
                  range.memory(), range.units(range.memory().level()), range.address(), 1, false)));
    }
  }

  private static List<Reach> reaches(Step step) {
    Step.L2Transfer l2 = step.l2();
    Step.DarSend addresses = step.darSend();
    if (l2 != null && l2.form() != L2Form.MULTICAST) {
      return List.of(
          Reach.of(
              Memory.L2BM,
              EVERY_L2B,
              l2.l2Address(),
              Chip.CYCLES * l2.form().l2Stride(),
              l2.form().readsL1()));
    }
    if (addresses == null) {
      return List.of();
    }
    int[] l2bs =
        Arrays.stream(EVERY_L2B)
            .filter(l2b -> l2b % Chip.L2BS_PER_GROUP == addresses.l2b())
            .toArray();
    return List.of(Reach.of(Memory.L2BM, l2bs, addresses.l2Address(), 1, false));
  }

  /** Leaves out an end whose addresses are data. */
  private static List<Reach> reaches(Move move) {
    List<Reach> reaches = new ArrayList<>();
    for (MvLink link : MvLink.of(move)) {
      for (boolean writes : new boolean[] {false, true}) {
        Move.End end = writes ? move.destination() : move.source();
        if (end.indirection() == null) {
          reaches.add(
              new Reach(
                  end.memory(),
                  end.address(),
                  writes ? link.destination() : link.source(),
                  link.chunks(),
                  writes));
        }
      }
    }
    return reaches;
  }

  private void claim(Reach reach, Transfer transfer) {
    Claim claim = new Claim(transfer, reach.writes());
    for (int unit : reach.strand().units()) {
      for (int i = 0; i < reach.chunks(); i++) {
        List<Claim> others = claims.computeIfAbsent(reach.key(unit, i), _ -> new ArrayList<>(1));
        others.removeIf(
            other ->
                other.by().over
                    || (other.by().tag == transfer.tag && other.writes() == reach.writes()));
        others.add(claim);
      }
    }
  }

  private void check(Program.Entry entry, List<Reach> reaches) {
    for (Reach reach : running.isEmpty() ? List.<Reach>of() : reaches) {
      for (int unit : reach.strand().units()) {
        for (int i = 0; i < reach.chunks(); i++) {
          for (Claim claim : claims.getOrDefault(reach.key(unit, i), List.of())) {
            if (!claim.by().over && (claim.writes() || reach.writes())) {
              warnings.add(
                  race(
                      entry,
                      reach.memory() + " address " + reach.addressOf(i),
                      reach.writes(),
                      claim));
              return;
            }
          }
        }
      }
    }
  }

  private static Diagnostic race(Program.Entry entry, String place, boolean writes, Claim claim) {
    int tag = claim.by().tag;
    return Diagnostic.warning(
            entry.span(),
            writes ? Checker.EARLY_WRITE : Checker.EARLY_READ,
            place
                + " is "
                + (writes ? "overwritten" : "read")
                + " while an MV may still be "
                + (claim.writes() ? "writing" : "reading")
                + " it")
        .withNote(claim.by().entry.span(), "nothing has waited for this MV")
        .withFix(
            tag == 0
                ? "give the MV a tag, and `wait` for it first"
                : "put `wait " + MvFields.tagName(tag) + "` first");
  }

  private void await(Program.Entry entry, int tag) {
    Deque<Transfer> tagged = running.remove(tag);
    String name = MvFields.tagName(tag);
    if (tagged == null) {
      warnings.add(
          Diagnostic.warning(
              entry.span(),
              Checker.WAIT,
              "no MV with tag "
                  + name
                  + " is left to wait for, so only the host can end this wait"));
      return;
    }
    if (tagged.size() > 1) {
      warnings.add(
          Diagnostic.warning(
                  entry.span(),
                  Checker.WAIT,
                  tagged.size()
                      + " MVs with tag "
                      + name
                      + " are outstanding, which stops the emulator")
              .withNote(tagged.getFirst().entry.span(), "this is the first"));
    }
    tagged.forEach(transfer -> transfer.over = true);
    Deque<Transfer> untagged = running.getOrDefault(0, new ArrayDeque<>());
    while (!untagged.isEmpty() && untagged.getFirst().index < tagged.getLast().index) {
      untagged.removeFirst().over = true;
    }
    if (untagged.isEmpty()) {
      running.remove(0);
    }
  }
}
