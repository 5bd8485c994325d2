package dev.lockstep.studio.debug;

import java.util.function.IntFunction;

/**
 * How a space is laid out for people.
 *
 * @param columns the addresses in a row, or 0 to put the units side by side
 * @param scale what an address is multiplied by where users count in bytes, or in vectors
 * @param row names the row that starts at an address
 * @param cell names an address
 * @param unit names a unit
 */
public record Sheet(
    String space,
    String title,
    int columns,
    double scale,
    IntFunction<String> row,
    IntFunction<String> cell,
    IntFunction<String> unit) {}
