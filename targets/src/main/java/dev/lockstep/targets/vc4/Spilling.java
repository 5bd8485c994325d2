package dev.lockstep.targets.vc4;

import dev.lockstep.core.Span;
import dev.lockstep.vc4.isa.AddOp;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.MulOp;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * Takes evicted lives out of registers. A constant is loaded again before each use. Any other value
 * lives in the scratch memory, and goes there and back by DMA through a column of the VPM's last
 * block, since a texture unit could give an old value.
 */
final class Spilling {
  private static final int VECTOR_BYTES = Chip.LANES * Integer.BYTES;

  /** A constant that was loaded at most so many steps ago is kept. */
  private static final int REUSE_DISTANCE = 12;

  private final Code code;
  private final int qpus;
  private final BitSet pinned = new BitSet();
  private final Place base;
  private final Place vpmSetup;
  private final Place loadSetup;
  private final Place storeSetup;
  private final int firstByte;
  private int bytes;

  /** Takes the first byte of the scratch memory that is free. */
  Spilling(Code code, int qpus, int firstByte) {
    this.code = code;
    this.qpus = qpus;
    this.firstByte = firstByte;
    bytes = firstByte;
    base = pinned();
    vpmSetup = pinned();
    loadSetup = pinned();
    storeSetup = pinned();
    code.steps(code.blocks.getFirst())
        .subList(0, 2)
        .forEach(step -> pinned.set(step.target().number));
  }

  /** Returns the size of the scratch memory. */
  int bytes() {
    return bytes;
  }

  /** Returns how many values live in memory. */
  int values() {
    return (bytes - firstByte) / (qpus * VECTOR_BYTES);
  }

  boolean isPinned(int register) {
    return pinned.get(register);
  }

  private Place pinned() {
    Place register = code.newRegister();
    pinned.set(register.number);
    return register;
  }

  /** Rewrites a copy of the code in which only constants are evicted. */
  static void reload(Code code, List<Life> constants) {
    new Spilling(code, 0, 0).spill(constants);
  }

  /** Unless all are constants, the code must be in the order that {@link Selection} gave it. */
  void spill(List<Life> lives) {
    Map<Integer, Step> constants = new HashMap<>();
    Map<Integer, Integer> slots = new HashMap<>();
    boolean isFirst = bytes == firstByte;
    for (Life life : lives) {
      if (life.isConstant()) {
        constants.put(life.number, life.uses.getFirst().step());
      } else {
        slots.put(life.number, bytes);
        bytes += qpus * VECTOR_BYTES;
      }
    }
    for (Block block : code.blocks) {
      List<Step> steps = new ArrayList<>();
      for (Step step : code.steps(block)) {
        if (!(step.target().isVirtual() && constants.containsKey(step.target().number))) {
          rewrite(step, constants, slots, steps);
        }
      }
      code.replace(block, steps);
    }
    if (isFirst && !slots.isEmpty()) {
      prepare();
    }
  }

  private void rewrite(
      Step step, Map<Integer, Step> constants, Map<Integer, Integer> slots, List<Step> steps) {
    Map<Place, Place> standIns = new HashMap<>();
    List<Place> read = new ArrayList<>(step.sources());
    read.addAll(step.isConditional() ? List.of(step.target()) : List.of());
    for (Place place : read) {
      if (!place.isVirtual() || standIns.containsKey(place)) {
        continue;
      }
      Step constant = constants.get(place.number);
      Integer slot = slots.get(place.number);
      if (constant != null) {
        standIns.put(place, recentOrNew(constant.number(), step.span(), steps));
      } else if (slot != null) {
        standIns.put(place, load(slot, step.span(), steps));
      }
    }
    Integer slot = step.target().isVirtual() ? slots.get(step.target().number) : null;
    if (slot != null) {
      standIns.computeIfAbsent(step.target(), _ -> pinned());
    }
    Step renamed = step.renamed(place -> standIns.getOrDefault(place, place));
    steps.add(renamed);
    if (slot != null) {
      Span span = step.span();
      steps.add(Step.move(Place.NOTHING, Place.STORE_WAIT, span));
      steps.add(Step.move(Place.WRITE_SETUP, vpmSetup, span));
      steps.add(Step.move(Place.VPM, renamed.target(), span));
      steps.add(Step.move(Place.WRITE_SETUP, storeSetup, span));
      Place offset = constant(slot, span, steps);
      steps.add(Step.operation(AddOp.ADD, Place.STORE_ADDRESS, span, base, offset));
    }
  }

  private Place recentOrNew(int bits, Span span, List<Step> steps) {
    for (Step step : steps.subList(Math.max(0, steps.size() - REUSE_DISTANCE), steps.size())) {
      if (step.kind() == Step.Kind.CONSTANT && step.number() == bits) {
        return step.target();
      }
    }
    return constant(bits, span, steps);
  }

  private Place constant(int bits, Span span, List<Step> steps) {
    Place register = pinned();
    steps.add(Step.of(Step.Kind.CONSTANT, register, bits, span));
    return register;
  }

  /** It goes before the setups of a load that is being prepared, which it would undo. */
  private Place load(int slot, Span span, List<Step> steps) {
    int index = steps.size();
    while (index > 0
        && (steps.get(index - 1).target() == Place.READ_SETUP
            || steps.get(index - 1).kind() == Step.Kind.CONSTANT)) {
      index--;
    }
    Place register = pinned();
    List<Step> earlier = steps.subList(0, index);
    earlier.add(Step.move(Place.NOTHING, Place.STORE_WAIT, span));
    Place offset = constant(slot, span, earlier);
    earlier.add(Step.move(Place.READ_SETUP, loadSetup, span));
    earlier.add(Step.operation(AddOp.ADD, Place.LOAD_ADDRESS, span, base, offset));
    earlier.add(Step.move(Place.NOTHING, Place.LOAD_WAIT, span));
    earlier.add(Step.move(Place.READ_SETUP, vpmSetup, span));
    earlier.add(Step.move(register, Place.VPM, span));
    return register;
  }

  /** Computes this QPU's address and setups from the first two uniforms. */
  private void prepare() {
    List<Step> entry = code.steps(code.blocks.getFirst());
    Place qpu = entry.get(0).target();
    Span span = entry.get(0).span();
    int row = Columns.SPILLS;
    List<Step> steps = new ArrayList<>();
    BiFunction<Place, Integer, Place> scaled =
        (place, factor) -> {
          Place product = pinned();
          steps.add(
              Step.operation(MulOp.MUL24, product, span, place, constant(factor, span, steps)));
          return product;
        };
    Place[][] sums = {
      {base, scaled.apply(qpu, VECTOR_BYTES), entry.get(1).target()},
      {vpmSetup, qpu, constant(VpmSetup.read(1) + row, span, steps)},
      {loadSetup, qpu, constant(VpmSetup.LOAD_COLUMN + row * VpmSetup.LOAD_NEXT_ROW, span, steps)},
      {
        storeSetup,
        scaled.apply(qpu, VpmSetup.STORE_NEXT_COLUMN),
        constant(VpmSetup.STORE_COLUMN + row * VpmSetup.STORE_NEXT_ROW, span, steps)
      }
    };
    for (Place[] sum : sums) {
      steps.add(Step.operation(AddOp.ADD, sum[0], span, sum[1], sum[2]));
    }
    entry.addAll(2, steps);
  }
}
