package dev.lockstep.vc4.emu;

import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_MethodHandles;
import static java.lang.constant.ConstantDescs.CD_MethodHandles_Lookup;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.DEFAULT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import dev.lockstep.core.HiddenClasses;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;

/**
 * A block as one JVM method, which calls its waits and actions in a straight line.
 *
 * <p>Each is held in a static final field. The JIT compiler so knows every operation, register and
 * condition, and nothing is left of decoding and dispatch.
 */
abstract class Translation {
  /** Runs from an index to the end or a stall, and returns the index that it reached. */
  abstract int run(Qpu qpu, int from);

  static Translation of(Decoded[] instructions, boolean inlinesAll) {
    Writer writer = new Writer(instructions, inlinesAll);
    byte[] code = ClassFile.of().build(Writer.SELF, writer::write);
    return (Translation)
        HiddenClasses.instantiate(MethodHandles.lookup(), code, writer.constants.toArray());
  }

  private static final class Writer {
    private static final ClassDesc SELF = ClassDesc.of(Translation.class.getName() + "OfBlock");
    private static final ClassDesc BASE = ClassDesc.of(Translation.class.getName());
    private static final ClassDesc QPU = ClassDesc.of(Qpu.class.getName());
    private static final ClassDesc WAIT = ClassDesc.of(Wait.class.getName());
    private static final ClassDesc ACTION = ClassDesc.of(Action.class.getName());
    private static final int QPU_LOCAL = 1;
    private static final int FROM_LOCAL = 2;

    private final Decoded[] instructions;
    private final boolean inlinesAll;
    private final List<Object> constants = new ArrayList<>();

    Writer(Decoded[] instructions, boolean inlinesAll) {
      this.instructions = instructions;
      this.inlinesAll = inlinesAll;
    }

    void write(ClassBuilder type) {
      type.withSuperclass(BASE)
          .withMethodBody(
              INIT_NAME,
              MTD_void,
              0,
              code -> code.aload(0).invokespecial(BASE, INIT_NAME, MTD_void).return_())
          .withMethodBody("run", MethodTypeDesc.of(CD_int, QPU, CD_int), 0, this::run)
          .withMethodBody(CLASS_INIT_NAME, MTD_void, ClassFile.ACC_STATIC, this::fillFields);
      for (int i = 0; i < constants.size(); i++) {
        type.withField(field(i), typeOf(i), ClassFile.ACC_STATIC | ClassFile.ACC_FINAL);
      }
    }

    /** A QPU enters at the start or where it stalled. Other places are left to the interpreter. */
    private void run(CodeBuilder code) {
      Label start = code.newLabel();
      List<SwitchCase> entries = new ArrayList<>();
      for (int i = 1; i < instructions.length; i++) {
        if (instructions[i].waits().length > 0) {
          entries.add(SwitchCase.of(i, code.newLabel()));
        }
      }
      code.iload(FROM_LOCAL).lookupswitch(start, entries).labelBinding(start);
      for (int i = 0, entry = 0; i < instructions.length; i++) {
        if (entry < entries.size() && entries.get(entry).caseValue() == i) {
          code.labelBinding(entries.get(entry++).target());
        }
        instruction(code, i);
      }
      code.loadConstant(instructions.length).ireturn();
    }

    private void instruction(CodeBuilder code, int index) {
      Decoded instruction = instructions[index];
      for (Wait wait : instruction.waits()) {
        Label over = code.newLabel();
        call(code, wait, "isOver", CD_boolean);
        code.ifne(over).loadConstant(index).ireturn().labelBinding(over);
      }
      if (!instruction.isLocal()) {
        code.aload(QPU_LOCAL).loadConstant(index).putfield(QPU, "index", CD_int);
      }
      for (Action action : instruction.actions()) {
        call(code, inlinesAll ? action.inlined() : action, "run", CD_void);
      }
    }

    private void call(CodeBuilder code, Object constant, String method, ClassDesc result) {
      int number = constants.size();
      constants.add(constant);
      code.getstatic(SELF, field(number), typeOf(number))
          .aload(QPU_LOCAL)
          .invokeinterface(typeOf(number), method, MethodTypeDesc.of(result, QPU));
    }

    private void fillFields(CodeBuilder code) {
      code.invokestatic(CD_MethodHandles, "lookup", MethodTypeDesc.of(CD_MethodHandles_Lookup))
          .loadConstant(DEFAULT_NAME)
          .loadConstant(CD_Object)
          .invokestatic(
              CD_MethodHandles,
              "classData",
              MethodTypeDesc.of(CD_Object, CD_MethodHandles_Lookup, CD_String, CD_Class))
          .checkcast(CD_Object.arrayType());
      for (int i = 0; i < constants.size(); i++) {
        code.dup().loadConstant(i).aaload().checkcast(typeOf(i));
        code.putstatic(SELF, field(i), typeOf(i));
      }
      code.pop().return_();
    }

    private static String field(int number) {
      return "c" + number;
    }

    private ClassDesc typeOf(int number) {
      return constants.get(number) instanceof Wait ? WAIT : ACTION;
    }
  }
}
