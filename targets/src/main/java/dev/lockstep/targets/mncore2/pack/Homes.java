package dev.lockstep.targets.mncore2.pack;

import static java.util.Objects.requireNonNull;

import dev.lockstep.mncore2.isa.Memory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Chooses the memories that results and webs try first. */
final class Homes {
  /** A value that lives for this many instructions gives way when the registers fill up. */
  private static final int LONG_LIFE = 64;

  /** A web of more words is rather kept in local memory. */
  private static final int LARGE = 128;

  /**
   * The sixteenths of the registers from which long-lived values, and then all, rather go to LM.
   */
  private static final int TIGHT_FOR_LONG = 10;

  private static final int TIGHT = 13;

  /** The same from which they must. */
  private static final int CROWDED = 14;

  private static final List<List<Memory>> REGISTERS =
      List.of(List.of(Memory.GRF0, Memory.GRF1), List.of(Memory.GRF1, Memory.GRF0));
  private static final List<List<Memory>> REGISTERS_FIRST =
      List.of(
          List.of(Memory.GRF0, Memory.GRF1, Memory.LM1, Memory.LM0),
          List.of(Memory.GRF1, Memory.GRF0, Memory.LM0, Memory.LM1));
  private static final List<List<Memory>> LOCALS =
      List.of(List.of(Memory.LM1, Memory.LM0), List.of(Memory.LM0, Memory.LM1));
  private static final List<List<Memory>> LOCALS_FIRST =
      List.of(
          List.of(Memory.LM1, Memory.LM0, Memory.GRF0, Memory.GRF1),
          List.of(Memory.LM0, Memory.LM1, Memory.GRF1, Memory.GRF0));

  /** For a value or a web, 0 or 1 for its register file. */
  private final Map<Object, Integer> files = new HashMap<>();

  private final int[] valueFiles;
  private final boolean[] longLived;
  private final Storage storage;

  Homes(Analysis analysis, Storage storage) {
    this.storage = storage;
    valueFiles = new int[analysis.values.size()];
    longLived = new boolean[analysis.values.size()];
    int turn = 0;
    for (Node node : analysis.nodes) {
      for (Value value : node.results) {
        valueFiles[value.number] = choose(value, value.reads, turn++);
        longLived[value.number] =
            !value.reads.isEmpty() && value.reads.getFirst().node.number - node.number > LONG_LIFE;
      }
      for (Web web : Analysis.websTouched(node)) {
        if (!files.containsKey(web)) {
          choose(web, web.uses, turn++);
        }
      }
    }
  }

  /** A register file gives one value a step, so inputs of one instruction go to different ones. */
  private int choose(Object held, List<Use> uses, int turn) {
    int[] rivals = new int[2];
    for (Use use : uses) {
      for (Use other : use.reach.writes() ? List.<Use>of() : use.node.reads) {
        Integer file = files.get(other.value == null ? other.web : other.value);
        if (file != null && (other.alternatives & use.alternatives) != 0 && other.isData()) {
          rivals[file]++;
        }
      }
    }
    int file = rivals[0] == rivals[1] ? turn % 2 : rivals[0] < rivals[1] ? 0 : 1;
    files.put(held, file);
    return file;
  }

  List<Memory> of(Value value, int hint, boolean desperate) {
    return order(valueFiles[value.number], longLived[value.number], hint, desperate);
  }

  List<Memory> of(Web web, int hint, boolean desperate) {
    int file = requireNonNull(files.get(web));
    if (web.isMask() || web.words() > LARGE) {
      return web.isMask() ? List.of(Memory.MASK_REGISTER) : LOCALS_FIRST.get(file);
    }
    int life = web.uses.getLast().node.number - web.uses.getFirst().node.number;
    return order(file, life > LONG_LIFE, hint, desperate);
  }

  /** Tells whether the last registers must be left to relays, while local memory has room. */
  boolean areCrowded() {
    return isFuller(Memory.GRF0, Memory.GRF1, CROWDED)
        && !isFuller(Memory.LM0, Memory.LM1, CROWDED);
  }

  private boolean isFuller(Memory one, Memory other, int sixteenths) {
    Pool first = storage.pool(one);
    Pool second = storage.pool(other);
    return 16 * (first.held() + second.held())
        >= sixteenths * (first.capacity() + second.capacity());
  }

  private List<Memory> order(int usual, boolean longLife, int hint, boolean desperate) {
    int file = Hint.otherRegisterFile(hint) ? 1 - usual : usual;
    if (areCrowded()) {
      return LOCALS.get(file);
    }
    boolean tight = isFuller(Memory.GRF0, Memory.GRF1, longLife ? TIGHT_FOR_LONG : TIGHT);
    return ((tight || Hint.homeInLocalMemory(hint))
            ? LOCALS_FIRST
            : desperate ? REGISTERS_FIRST : REGISTERS)
        .get(file);
  }
}
