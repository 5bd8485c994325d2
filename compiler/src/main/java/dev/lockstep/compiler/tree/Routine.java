package dev.lockstep.compiler.tree;

import dev.lockstep.compiler.syntax.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function or a kernel. It has no body until its definition is parsed. */
public final class Routine {
  private final CType returned;
  private final boolean isBuiltIn;
  private Token name;
  private List<Variable> parameters;
  private @Nullable Body body;

  /**
   * A definition.
   *
   * @param result holds what is returned
   * @param groupSize what {@code reqd_work_group_size} asks for, or nothing
   */
  public record Body(
      Stmt.Block block, Variable result, boolean isKernel, List<Integer> groupSize) {}

  public Routine(Token name, CType returned, List<Variable> parameters, boolean isBuiltIn) {
    this.name = name;
    this.returned = returned;
    this.parameters = parameters;
    this.isBuiltIn = isBuiltIn;
  }

  public void define(Token at, List<Variable> named, Body definition) {
    name = at;
    parameters = named;
    body = definition;
  }

  public Token name() {
    return name;
  }

  public CType returned() {
    return returned;
  }

  public List<Variable> parameters() {
    return parameters;
  }

  public List<CType> parameterTypes() {
    return parameters.stream().map(parameter -> parameter.type().type()).toList();
  }

  public @Nullable Body body() {
    return body;
  }

  public boolean isKernel() {
    return body != null && body.isKernel();
  }

  public boolean isBuiltIn() {
    return isBuiltIn;
  }
}
