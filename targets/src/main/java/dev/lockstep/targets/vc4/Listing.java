package dev.lockstep.targets.vc4;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.core.Span;
import dev.lockstep.targets.vc4.Scheduling.Bundle;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Unit;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * Writes a kernel as the text that is assembled: what a host must know, the constants, the routines
 * for barriers, and the blocks with their branches moved up into the delay slots.
 */
final class Listing {
  /** QPU 0 learns from this semaphore that the others are done. Those below it serve barriers. */
  private static final int DONE = Chip.SEMAPHORES - 1;

  private static final int COMMENT_COLUMN = 56;
  private static final int SLOTS = Chip.BRANCH_DELAY_SLOTS;

  private final StringBuilder text = new StringBuilder();

  /** For each word, the line of the kernel that it came from. */
  private final List<Span> spans = new ArrayList<>();

  private final Kernel.Signature signature;
  private final Setting setting;

  /** The line of the latest step, which nops and branches count as theirs. */
  private Span origin;

  Listing(Kernel.Signature signature, Setting setting) {
    this.signature = signature;
    this.setting = setting;
    origin = signature.span();
  }

  static int barrierBytes(Setting setting) {
    return (2 * (setting.teamSize() - 1) + 1 + SLOTS) * Chip.INSTRUCTION_BYTES;
  }

  String text() {
    return text.toString();
  }

  List<Span> spans() {
    return spans;
  }

  void heading(Storage storage, Spilling spilling) {
    comment(
        "Kernel " + signature.name() + " of " + fileName(signature.span()) + ", for VideoCore IV.");
    comment(
        "Launch it on "
            + setting.qpus()
            + " QPUs, with "
            + spilling.bytes()
            + " bytes of scratch memory.");
    if (setting.isGrouped()) {
      comment(
          "Its work-groups have the size "
              + setting.group()
              + ", and it has "
              + setting.teams()
              + " teams of QPUs.");
    }
    if (spilling.values() > 0) {
      comment("Slow: " + spilling.values() + " values have no register, and live in memory.");
    }
    storage.scattered().stream()
        .map(
            span ->
                "Slow: line "
                    + span.line()
                    + " of "
                    + fileName(span)
                    + " takes a transfer for each lane.")
        .distinct()
        .forEach(this::comment);
    comment("Each QPU takes these uniforms (layout 1):");
    List<Uniforms.Word> words = Uniforms.of(signature);
    for (int i = 0; i < words.size(); i++) {
      comment((i < 10 ? "   " : "  ") + i + "  " + words.get(i).meaning());
    }
  }

  private void comment(String remark) {
    text.append("# ").append(remark).append('\n');
  }

  /** Returns the last part of a file's path, without anything that could end a comment. */
  private static String fileName(Span span) {
    String file = span.file();
    StringBuilder name = new StringBuilder();
    file.substring(Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')) + 1)
        .codePoints()
        .forEach(letter -> name.appendCodePoint(Character.isISOControl(letter) ? '?' : letter));
    return name.toString();
  }

  private void word(String instruction) {
    text.append("  ").append(instruction).append('\n');
    spans.add(origin);
  }

  private void nops(int count) {
    for (int i = 0; i < count; i++) {
      word("nop");
    }
  }

  /** Writes what the code finds at known distances from its start, and a jump over it. */
  void tables(byte[] constants, boolean hasBarriers) {
    if (constants.length == 0 && !hasBarriers) {
      return;
    }
    word("brr -, r:start");
    nops(SLOTS);
    int padded = Math.ceilDiv(constants.length, Long.BYTES) * Long.BYTES;
    ByteBuffer words =
        ByteBuffer.wrap(Arrays.copyOf(constants, padded)).order(ByteOrder.LITTLE_ENDIAN);
    HexFormat hex = HexFormat.of();
    text.append(".rodata\n");
    while (words.hasRemaining()) {
      word(".int 0x" + hex.toHexDigits(words.getInt()) + ", 0x" + hex.toHexDigits(words.getInt()));
    }
    text.append(".text\n");
    for (int qpu = 0; hasBarriers && qpu < setting.qpus(); qpu++) {
      barrier(qpu);
    }
    text.append(":start\n");
  }

  /** Each QPU waits on a semaphore of its own, so that none can take what was meant for another. */
  private void barrier(int qpu) {
    int leader = qpu - qpu % setting.teamSize();
    int others = setting.teamSize() - 1;
    text.append("::")
        .append(signature.name().replaceAll("\\W", "_"))
        .append("_barrier_")
        .append(qpu)
        .append('\n');
    if (qpu == leader) {
      IntStream.rangeClosed(1, others).forEach(_ -> word("mov -, sacq" + qpu));
      IntStream.rangeClosed(1, others).forEach(i -> word("mov -, srel" + (qpu + i)));
    } else {
      word("mov -, srel" + leader);
      word("mov -, sacq" + qpu);
    }
    word("bra.setf -, " + Place.LINK);
    nops(SLOTS + (qpu == leader ? 0 : 2 * (others - 1)));
  }

  /** Takes the instructions of each block, by its number. */
  void blocks(List<Block> blocks, List<List<Bundle>> bundles) {
    List<Block> order = new ArrayList<>(blocks);
    order.sort(Comparator.comparing(block -> block.isSeldom));
    Set<Block> named = new HashSet<>();
    Set<Block> jumping = new HashSet<>();
    Map<Block, Set<Place>> arriving = new HashMap<>();
    for (int i = 0; i < order.size(); i++) {
      Block block = order.get(i);
      if (block.next != null && (i + 1 == order.size() || order.get(i + 1) != block.next)) {
        jumping.add(block);
        named.add(block.next);
      }
      named.add(block.taken);
    }
    for (Block block : blocks) {
      List<Bundle> own = bundles.get(block.number);
      boolean endsInNop =
          block.calls
              || (block.taken != null && padding(own) > 0)
              || (jumping.contains(block) && own.size() < SLOTS);
      if (!own.isEmpty() && !endsInNop) {
        noteArrivals(block, own.getLast(), bundles, arriving);
      }
    }
    for (Block block : order) {
      text.append(named.contains(block) ? ":b" + block.number + "\n" : "");
      List<Bundle> own = bundles.get(block.number);
      Set<Place> late = arriving.getOrDefault(block, Set.of());
      if (!own.isEmpty()
          && own.getFirst().steps().stream()
              .anyMatch(step -> !Collections.disjoint(step.sources(), late))) {
        nops(1);
      }
      block(block, own, jumping.contains(block));
    }
  }

  /** What the last instruction of a block writes to a file cannot be read by the next to run. */
  private static void noteArrivals(
      Block block, Bundle last, List<List<Bundle>> bundles, Map<Block, Set<Place>> arriving) {
    for (Block next : block.successors()) {
      for (Step step : last.steps()) {
        if (step.target().isInFile()) {
          arriving.computeIfAbsent(next, _ -> new HashSet<>()).add(step.target());
        }
      }
      if (bundles.get(next.number).isEmpty()) {
        noteArrivals(next, last, bundles, arriving);
      }
    }
  }

  /**
   * Returns how many delay slots stay empty, as the branch must follow the last change of flags.
   */
  static int padding(List<Bundle> bundles) {
    int after = 0;
    for (Bundle bundle : bundles.reversed()) {
      if (after == SLOTS || bundle.steps().stream().anyMatch(Step::setsFlags)) {
        break;
      }
      after++;
    }
    return SLOTS - after;
  }

  private void block(Block block, List<Bundle> bundles, boolean jumps) {
    Block goal = block.taken != null ? block.taken : jumps ? block.next : null;
    int empty = block.taken != null ? padding(bundles) : Math.max(0, SLOTS - bundles.size());
    int split = goal == null ? bundles.size() : bundles.size() - SLOTS + empty;
    bundles.subList(0, split).forEach(this::instruction);
    if (goal != null) {
      word("brr" + (block.taken != null ? "." + block.test : "") + " -, r:b" + goal.number);
      bundles.subList(split, bundles.size()).forEach(this::instruction);
      nops(empty);
    } else if (block.calls) {
      nops(1);
      word("bra.setf " + Place.LINK + ", " + Place.LINK);
      nops(SLOTS);
    } else if (block.next == null) {
      end();
    }
  }

  private void instruction(Bundle bundle) {
    List<Step> steps = new ArrayList<>(bundle.steps());
    steps.sort(Comparator.comparingInt(Listing::rank));
    boolean lacksOperation = steps.isEmpty() || steps.getFirst().kind() == Step.Kind.RECEIVE;
    StringJoiner operations = new StringJoiner("; ");
    Set<String> lines = new LinkedHashSet<>();
    if (lacksOperation) {
      operations.add("nop");
    }
    for (Step step : steps) {
      operations.add(step.toString());
      if (!step.span().equals(signature.span())) {
        origin = step.span();
        lines.add(fileName(step.span()) + ":" + step.span().line());
      }
    }
    String gap = " ".repeat(Math.max(1, COMMENT_COLUMN - operations.length()));
    word(
        lines.isEmpty()
            ? operations.toString()
            : operations + gap + "# " + String.join(" ", lines));
    for (Step step : steps) {
      if (step.target().isShared()
          || Place.TMUS.contains(step.target())
          || step.sources().contains(Place.UNIFORM)) {
        spans.set(spans.size() - 1, step.span());
      }
    }
  }

  /** The ADD unit's operation comes first, and a move takes the unit that is left. */
  private static int rank(Step step) {
    return switch (step.kind()) {
      case OPERATION -> requireNonNull(step.op()).unit() == Unit.ADD ? 0 : 2;
      case MOVE, CONSTANT -> 1;
      case ROTATE -> 2;
      case RECEIVE -> 3;
    };
  }

  /** QPU 0 interrupts the host once all have finished. The last block leaves its number in LINK. */
  private void end() {
    origin = signature.span();
    if (setting.qpus() > 1) {
      nops(1);
      word("mov.setf -, " + Place.LINK);
      word("brr.allnz -, r:done");
      word("mov -, srel" + DONE);
      nops(SLOTS - 1);
      IntStream.range(0, setting.qpus()).forEach(_ -> word("mov -, sacq" + DONE));
    }
    word("mov interrupt, 1");
    text.append(":done\n");
    word("nop; thrend");
    nops(2);
  }
}
