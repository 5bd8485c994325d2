package dev.lockstep.targets.imagine;

import dev.lockstep.compiler.ir.Node;
import java.util.List;

/**
 * All that a launch needs done.
 *
 * @param setup fills the tables in the scratchpad, once
 * @param blocks run for each work-item
 * @param channels in the order of the program
 * @param checks those that the host can make
 */
record Work(
    Block setup,
    List<Block> blocks,
    List<Channel> channels,
    List<Node.Check> checks,
    Items items) {}
