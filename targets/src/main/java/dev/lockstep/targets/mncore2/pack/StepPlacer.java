package dev.lockstep.targets.mncore2.pack;

import dev.lockstep.compiler.schedule.Journal;
import dev.lockstep.compiler.schedule.Placer;
import dev.lockstep.compiler.schedule.Reservations;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Unit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** MN-Core 2's say in a placement: it finds cells for the results, and routes the inputs. */
final class StepPlacer implements Placer {
  private static final int NOT_PLACED = -Chip.CYCLES;

  final Storage storage;
  final Router router;
  private final Reservations table;
  private final Homes homes;
  private final Router.Placed placed;
  private final Node[] nodes;

  /** By operation and alternative, the inputs to route. */
  private final Feed[][][] feeds;

  private final Value[][] valuesRead;
  private final Web[][] websTouched;
  private final long[][] writePatterns;

  /** Whether a result needs no precautionary copy, as all its readers can do with its web. */
  private final boolean[] safe;

  /** Whether results go unstored where no memory takes them, as the code is known to allow. */
  private final boolean daring;

  private final Journal.Table front;

  StepPlacer(Analysis analysis, Reservations table) {
    this.table = table;
    nodes = analysis.nodes.toArray(new Node[0]);
    storage = new Storage(table, analysis.free);
    homes = new Homes(analysis, storage);
    placed =
        new Router.Placed(
            new int[nodes.length], new int[nodes.length], new Unit[analysis.values.size()]);
    router = new Router(table, storage, placed);
    front = table.journal().newTable();
    feeds = new Feed[nodes.length][][];
    valuesRead = new Value[nodes.length][];
    websTouched = new Web[nodes.length][];
    writePatterns = new long[nodes.length][];
    for (Node node : nodes) {
      prepare(node);
    }
    safe = new boolean[analysis.values.size()];
    for (Value value : analysis.values) {
      safe[value.number] = value.reads.stream().allMatch(read -> read.web != null);
    }
    daring = nodes.length > 0 && nodes[0].instruction.gap() != Instruction.NO_GAP;
  }

  private void prepare(Node node) {
    feeds[node.number] = new Feed[node.alternatives.size()][];
    for (int i = 0; i < node.alternatives.size(); i++) {
      Set<Use> inputs = new LinkedHashSet<>();
      node.alternatives.get(i).stream()
          .filter(part -> part.attachedTo == null)
          .forEach(part -> inputs.addAll(part.inputs));
      node.writes.forEach(write -> inputs.add(write.index));
      inputs.remove(null);
      List<Feed> list = new ArrayList<>();
      for (Use input : inputs) {
        // Those with one place to come from go first.
        list.add(input.value == null ? 0 : list.size(), new Feed(input, i));
      }
      feeds[node.number][i] = list.toArray(new Feed[0]);
    }
    valuesRead[node.number] = Analysis.valuesRead(node).toArray(new Value[0]);
    websTouched[node.number] = Analysis.websTouched(node).toArray(new Web[0]);
    writePatterns[node.number] = new long[node.writes.size()];
    for (int i = 0; i < node.writes.size(); i++) {
      Use write = node.writes.get(i);
      writePatterns[node.number][i] = write.web == null ? 0 : Ports.pattern(write.web.view(write));
    }
  }

  /** Returns where an input of a placed operation comes from. */
  Feed.Tap source(Use input, int alternative) {
    for (Feed feed : feeds[input.node.number][alternative]) {
      if (feed.use == input) {
        return feed.source;
      }
    }
    throw new IllegalArgumentException("the use is no input");
  }

  /** Returns the entry of the mask register that a placed part's gate reads. */
  int maskEntry(Node.Part part, Gate gate) {
    Web web = part.mask == null ? null : part.mask.web;
    return (web == null || web.pinned) ? gate.mask().entry() : storage.base(web);
  }

  @Override
  public boolean place(int operation, int alternative, int time, int hint) {
    Node node = nodes[operation];
    int end = time + node.lastStep(alternative);
    boolean desperate = time > front.get(0) + 2;
    List<Node.Part> parts = node.alternatives.get(alternative);
    for (int i = 0; i < parts.size(); i++) {
      if (!fits(parts.get(i), time + parts.get(i).offset())) {
        return false;
      }
    }
    for (int i = 0; i < node.writes.size(); i++) {
      if (!write(node.writes.get(i), writePatterns[operation][i], end, hint, desperate)) {
        return false;
      }
    }
    // A result that must go to local memory claims it first, and the inputs find ways around it.
    boolean crowded = homes.areCrowded();
    if ((crowded && !secure(node, end, hint, desperate))
        || !router.route(feeds[operation][alternative], time, hint, desperate)) {
      return false;
    }
    release(operation);
    if (!crowded && !secure(node, end, hint, desperate)) {
      return false;
    }
    placed.starts()[operation] = time;
    placed.ends()[operation] = end;
    if (end > front.get(0)) {
      front.set(0, end);
    }
    return true;
  }

  @Override
  public void skip(int operation) {
    placed.ends()[operation] = NOT_PLACED;
    release(operation);
  }

  @Override
  public int extras() {
    return router.relayCount();
  }

  private void release(int operation) {
    for (Value value : valuesRead[operation]) {
      storage.done(value, placed.ends()[value.node.number]);
    }
    for (Web web : websTouched[operation]) {
      storage.done(web);
    }
  }

  /** Sees to a part's mask and its turnaround, and to what no reservation table can say. */
  private boolean fits(Node.Part part, int time) {
    Value source = part.attachedTo;
    if (source != null && placed.ends()[source.node.number] != time) {
      return false;
    }
    Unit unit = source == null ? part.expression().form().unit : placed.units()[source.number];
    if (part.result != null && unit != null) {
      placed.units()[part.result.number] = unit;
    }
    Gate gate = part.gate;
    if (gate != null) {
      long token = 2L * maskEntry(part, gate) + (gate.mask().doubleWidth() ? 1 : 0);
      Web web = part.mask == null ? null : part.mask.web;
      if (!table.claim(Ports.MASK, time, token)
          || (web != null && !storage.occupy(web, time, time))) {
        return false;
      }
    }
    boolean allThree =
        !table.isFree(Ports.MATRIX_READ, time)
            && !table.isFree(Ports.MATRIX_WRITE, time)
            && !table.isFree(Ports.MAU, time);
    return !allThree
        && (part.sender == null
            || router.holdTurnaround(placed.starts()[part.sender.number] + 1, time));
  }

  private boolean write(Use write, long pattern, int time, int hint, boolean desperate) {
    Web web = write.web;
    if (web == null) {
      return true;
    }
    Memory settled = storage.memory(web, write);
    if (settled != null) {
      return write(web, settled, pattern, time);
    }
    int mark = table.journal().mark();
    for (Memory memory : homes.of(web, hint, desperate)) {
      if (storage.settle(web, memory, time) && write(web, memory, pattern, time)) {
        return true;
      }
      table.journal().rollBack(mark);
    }
    return false;
  }

  /** The ports of pinned writes and of flags are in the reservation tables. */
  private boolean write(Web web, Memory memory, long pattern, int time) {
    if (memory == Memory.MASK_REGISTER) {
      return storage.occupy(web, time, time + 1);
    }
    return web.pinned
        ? Ports.block(table, memory, pattern, time)
        : storage.occupy(web, time, time + Ports.REGISTER_STEPS)
            && Ports.write(table, memory, Ports.moved(pattern, storage.base(web)), time);
  }

  private boolean secure(Node node, int time, int hint, boolean desperate) {
    for (int i = 0; i < node.results.size(); i++) {
      if (!secure(node.results.get(i), time, hint, desperate)) {
        return false;
      }
    }
    return true;
  }

  /** Stores a result for readers that are yet to be placed. */
  private boolean secure(Value value, int time, int hint, boolean desperate) {
    if (safe[value.number] || Hint.risksLoss(hint)) {
      return true;
    }
    int mark = table.journal().mark();
    List<Memory> memories = homes.of(value, hint, desperate);
    for (int i = 0; i < memories.size(); i++) {
      if (storage.store(value, memories.get(i), time)) {
        return true;
      }
      table.journal().rollBack(mark);
    }
    return daring;
  }
}
