package dev.lockstep.compiler.pass;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns private memory into values, where every access to it is at a constant offset. A memory is
 * cut into slots wherever an access begins or ends, so a union may be written as one type and read
 * as another.
 */
final class Promotion extends Rewriter {
  /** By memory, its slots by offset. */
  private final Map<Memory, NavigableMap<Long, Slot>> slots;

  /** What each open region has stored, innermost first. */
  private final Deque<Map<Slot, Value>> stored = new ArrayDeque<>(List.of(new LinkedHashMap<>()));

  private static final class Slot {
    final long offset;
    int bytes;
    @Nullable Type exact;

    Slot(long offset) {
      this.offset = offset;
    }

    Type type() {
      return exact != null ? exact : bytes > Integer.BYTES ? Type.I64 : Type.I32;
    }
  }

  private Promotion(
      Kernel kernel, Arithmetic arithmetic, Map<Memory, NavigableMap<Long, Slot>> slots) {
    super(kernel, arithmetic);
    this.slots = slots;
  }

  /** Promotes until nothing is left, since a promoted pointer can show where others point. */
  static Kernel run(Kernel given, Arithmetic arithmetic) {
    Kernel kernel = given;
    for (var slots = slots(kernel); !slots.isEmpty(); slots = slots(kernel)) {
      kernel = new Promotion(kernel, arithmetic, slots).run();
    }
    return kernel;
  }

  private static Map<Memory, NavigableMap<Long, Slot>> slots(Kernel kernel) {
    Map<Memory, List<Access>> accesses = new HashMap<>();
    Set<Memory> barred = new HashSet<>();
    kernel
        .body()
        .walk(
            node -> {
              for (Value used : Region.uses(node)) {
                if (used.op() == Op.ADDRESS) {
                  barred.add(kernel.memories().get(used.number()));
                }
              }
              Access place = node.place();
              if (place != null && place.memory().space() == Space.PRIVATE) {
                accesses.computeIfAbsent(place.memory(), _ -> new ArrayList<>()).add(place);
                if (node instanceof Node.Atomic
                    || !place.offset().isConstant()
                    || !place.isSurelyInside()) {
                  barred.add(place.memory());
                }
              }
            });
    accesses.keySet().removeAll(barred);
    Map<Memory, NavigableMap<Long, Slot>> slots = new HashMap<>();
    accesses.forEach((memory, places) -> slots.put(memory, cut(places)));
    return slots;
  }

  private static long start(Access place) {
    return place.offset().bits() * place.unit();
  }

  private static NavigableMap<Long, Slot> cut(List<Access> places) {
    NavigableMap<Long, Slot> slots = new TreeMap<>();
    for (Access place : places) {
      slots.computeIfAbsent(start(place), Slot::new);
      slots.computeIfAbsent(start(place) + place.cell().bytes(), Slot::new);
    }
    slots.forEach(
        (offset, slot) ->
            slot.bytes =
                (int) (Objects.requireNonNullElse(slots.higherKey(offset), offset) - offset));
    for (Access place : places) {
      Slot slot = requireNonNull(slots.get(start(place)));
      slot.exact =
          (slot.exact == null && slot.bytes == place.cell().bytes())
              ? place.cell().type()
              : slot.exact;
    }
    return slots;
  }

  private Collection<Slot> covered(Access place) {
    NavigableMap<Long, Slot> all = slots.get(place.memory());
    return all == null
        ? List.of()
        : all.subMap(start(place), start(place) + place.cell().bytes()).values();
  }

  private Value read(Slot slot) {
    for (Map<Slot, Value> region : stored) {
      Value value = region.get(slot);
      if (value != null) {
        return value;
      }
    }
    return out.constant(slot.type(), 0);
  }

  @Override
  protected Value load(Node.Load load) {
    Cell cell = load.place().cell();
    Type integer = cell.type().integer();
    Value whole = null;
    for (Slot slot : covered(load.place())) {
      Value piece = out.convert(integer, out.bitcast(slot.type().integer(), read(slot)));
      if (slot.bytes < cell.bytes()) {
        piece = out.apply(Op.AND, piece, -1L >>> (-slot.bytes * Byte.SIZE));
        piece = out.apply(Op.SHL, piece, (slot.offset - start(load.place())) * Byte.SIZE);
      }
      whole = whole == null ? piece : out.apply(Op.OR, whole, piece);
    }
    return whole == null ? super.load(load) : out.wrap(cell, out.bitcast(cell.type(), whole));
  }

  @Override
  protected void store(Node.Store store) {
    if (!slots.containsKey(store.place().memory())) {
      super.store(store);
    }
    for (Slot slot : covered(store.place())) {
      Value bits = out.bitcast(store.value().type().integer(), get(store.value()));
      Value piece = out.apply(Op.SHR, bits, (slot.offset - start(store.place())) * Byte.SIZE);
      stored
          .getFirst()
          .put(slot, out.bitcast(slot.type(), out.convert(slot.type().integer(), piece)));
    }
  }

  @Override
  protected List<Value> branch(Node.If branch) {
    Value condition = out.settled(get(branch.condition()));
    if (condition.isConstant()) {
      return super.branch(branch);
    }
    stored.push(new LinkedHashMap<>());
    Region then = out.side(condition, true, () -> region(branch.then()));
    Map<Slot, Value> inThen = stored.pop();
    stored.push(new LinkedHashMap<>());
    Region otherwise = out.side(condition, false, () -> region(branch.otherwise()));
    Map<Slot, Value> inOtherwise = stored.pop();
    Set<Slot> changed = new LinkedHashSet<>(inThen.keySet());
    changed.addAll(inOtherwise.keySet());
    return written(
        changed,
        out.join(
            condition,
            then.yielding(joined(then.yields(), values(changed, inThen))),
            otherwise.yielding(joined(otherwise.yields(), values(changed, inOtherwise)))));
  }

  @Override
  protected List<Value> loop(Node.Loop loop) {
    Set<Slot> changed = new LinkedHashSet<>();
    loop.body()
        .walk(
            node ->
                changed.addAll(
                    node instanceof Node.Store store ? covered(store.place()) : List.of()));
    return written(
        changed,
        loop(
            loop,
            values(changed, Map.of()),
            carried -> {
              stored.push(new LinkedHashMap<>());
              written(changed, carried);
            },
            () -> values(changed, stored.pop())));
  }

  private List<Value> values(Set<Slot> wanted, Map<Slot, Value> newer) {
    List<Value> values = new ArrayList<>();
    wanted.forEach(slot -> values.add(newer.containsKey(slot) ? newer.get(slot) : read(slot)));
    return values;
  }

  /** Stores the last of some values in slots, and returns them all. */
  private List<Value> written(Set<Slot> changed, List<Value> values) {
    int index = values.size() - changed.size();
    for (Slot slot : changed) {
      stored.getFirst().put(slot, values.get(index++));
    }
    return values;
  }
}
