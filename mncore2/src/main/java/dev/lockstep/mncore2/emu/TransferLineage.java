package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.DebugRange;
import dev.lockstep.mncore2.isa.DebugSet;
import dev.lockstep.mncore2.isa.DramLoad;
import dev.lockstep.mncore2.isa.L2Form;
import dev.lockstep.mncore2.isa.Move;
import dev.lockstep.mncore2.isa.MvFields;
import dev.lockstep.mncore2.isa.MvLink;
import dev.lockstep.mncore2.isa.Statement;
import dev.lockstep.mncore2.isa.Step;
import java.util.stream.IntStream;

/** Follows a cell through the transfers above L1BM, and the emulator's own statements. */
final class TransferLineage {
  private static final int L1BS = Chip.L1BS_PER_L2B;

  private TransferLineage() {}

  /** Looks at one cycle of a transfer between L2BM and L1BM. */
  static void follow(Lineage lineage, Step.L2Transfer transfer, int cycle) {
    L2Form form = transfer.form();
    int near = transfer.l1Address() + cycle * form.l1Stride();
    int far = transfer.l2Address() + cycle * form.l2Stride();
    String action = form.mnemonic() + ", cycle " + cycle;
    if (lineage.state == State.L2BM && !form.writesL1() && lineage.after(far) < form.l2Stride()) {
      lineage.begin(action);
      int first = lineage.after(far) / form.l1Stride() * form.sharingL1bs();
      int address = near + lineage.after(far) % form.l1Stride();
      IntStream.range(first, first + form.sharingL1bs())
          .filter(transfer.set()::contains)
          .forEach(
              l1b ->
                  lineage.add(
                      "source",
                      State.L1BM,
                      lineage.unit * L1BS + l1b,
                      address,
                      Lineage.typeOf(transfer.reduction())));
    }
    int l1b = lineage.unit % L1BS;
    int offset = lineage.after(transfer.receivingAddress() + cycle * form.l1Stride());
    boolean receives = form.writesL1() && ((transfer.receivers() >> l1b) & 1) != 0;
    if (lineage.state == State.L1BM && receives && offset < form.l1Stride()) {
      lineage.begin(action);
      if (form == L2Form.MULTICAST) {
        lineage.add(
            "source",
            State.L1BM,
            lineage.unit - l1b + transfer.set().partnerOf(l1b),
            near + offset,
            null);
      } else {
        lineage.add(
            "source",
            State.L2BM,
            lineage.unit / L1BS,
            far + l1b / form.sharingL1bs() * form.l1Stride() + offset,
            null);
      }
    }
  }

  /** Looks at a statement that is not a PE word. */
  static void follow(Lineage lineage, Statement statement, MoveUnit moves) {
    Move move = statement.move();
    if (move != null && lineage.state.is(move.destination().memory())) {
      MvLink.of(move).forEach(link -> follow(lineage, move, link, moves));
    } else if (statement instanceof DebugSet set && covers(set.range(), lineage)) {
      lineage.begin("d set");
    } else if (statement instanceof DramLoad load
        && lineage.state == State.DRAM
        && lineage.unit == load.group()
        && lineage.after(load.address()) < load.payload().length) {
      lineage.begin("load of DRAM");
    }
  }

  private static void follow(Lineage lineage, Move move, MvLink link, MoveUnit moves) {
    boolean reaches =
        IntStream.of(link.destination().units()).anyMatch(unit -> unit == lineage.unit);
    for (int i = 0; reaches && i < link.chunks(); i++) {
      int offset =
          lineage.after(
              moves.address(move.destination(), lineage.unit, link.destination().chunk(i)));
      if (offset < MvFields.CHUNK) {
        lineage.begin(move.reduction() == null ? "MV" : "MV " + move.reduction().mnemonic());
        for (int unit : link.source().units()) {
          int address = moves.address(move.source(), unit, link.source().chunk(i)) + offset;
          lineage.add(
              "source",
              State.of(move.source().memory()),
              unit,
              address,
              Lineage.typeOf(move.reduction()));
        }
      }
    }
  }

  private static boolean covers(DebugRange range, Lineage lineage) {
    return lineage.state.is(range.memory())
        && IntStream.range(0, range.count() * range.words())
            .anyMatch(i -> range.cell(i / range.words(), i % range.words()) == lineage.address)
        && IntStream.of(range.units(range.memory().level())).anyMatch(unit -> unit == lineage.unit);
  }
}
