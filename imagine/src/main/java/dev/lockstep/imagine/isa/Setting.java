package dev.lockstep.imagine.isa;

/** The numbers of a machine description, with their limits. */
public enum Setting {
  CLUSTERS("clusters", 1, 64),
  ADDERS("adders", 1, 16),
  MULTIPLIERS("multipliers", 1, 16),
  DIVIDERS("dividers", 1, 16),
  STREAMS("streams", 2, 32),
  SCRATCHPAD("scratchpad", 1, 1 << 16),
  MICROCODE("microcode", 1, 1 << 15),
  ADDER_REGISTERS("registers adder", 1, 256),
  MULTIPLIER_REGISTERS("registers multiplier", 1, 256),
  DIVIDER_REGISTERS("registers divider", 1, 256),
  SCRATCHPAD_REGISTERS("registers scratchpad", 1, 256),
  COMMUNICATION_REGISTERS("registers communication", 1, 256),
  CONDITION_REGISTERS("registers condition", 1, 256),
  STREAM_REGISTERS("registers stream", 1, 256),
  CONTROLLER_REGISTERS("registers microcontroller", 1, 256),
  LOGIC("latency logic", 1, 64),
  INTEGER("latency integer", 1, 64),
  FLOAT("latency float", 1, 64),
  MULTIPLY("latency multiply", 1, 64),
  DIVIDE("latency divide", 1, 64),
  ROOT("latency root", 1, 64),
  INTEGER_DIVIDE("latency integer-divide", 1, 64),
  SCRATCHPAD_LATENCY("latency scratchpad", 1, 64),
  COMMUNICATION("latency communication", 1, 64),
  DIVIDER_INTERVAL("divider-interval", 1, 64);

  final String key;
  final int least;
  final int most;

  Setting(String key, int least, int most) {
    this.key = key;
    this.least = least;
    this.most = most;
  }

  /** Returns its name in a description. */
  public String key() {
    return key;
  }
}
