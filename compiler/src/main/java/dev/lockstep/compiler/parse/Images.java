package dev.lockstep.compiler.parse;

import dev.lockstep.compiler.syntax.Token;
import dev.lockstep.compiler.tree.Basic;
import dev.lockstep.compiler.tree.CType;
import dev.lockstep.compiler.tree.Expr;
import dev.lockstep.compiler.tree.Qualified;
import dev.lockstep.compiler.tree.Struct;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Images are not supported. They are parsed all the same, and refused when a kernel that has one is
 * built, so that the other kernels of its file can be used.
 */
final class Images {
  static final Map<String, CType> TYPES = types();

  private static final Map<String, CType> RESULTS =
      Map.of(
          "read_imagef",
          Basic.FLOAT.times(4),
          "read_imagei",
          Basic.INT.times(4),
          "read_imageui",
          Basic.UINT.times(4),
          "write_imagef",
          Basic.VOID,
          "write_imagei",
          Basic.VOID,
          "write_imageui",
          Basic.VOID);

  private Images() {}

  private static Map<String, CType> types() {
    Map<String, CType> types = new HashMap<>(Map.of("sampler_t", Basic.UINT));
    for (String name :
        List.of(
            "image1d_t",
            "image1d_array_t",
            "image1d_buffer_t",
            "image2d_t",
            "image2d_array_t",
            "image3d_t")) {
      Struct opaque = new Struct(false, "");
      opaque.complete(List.of(new Struct.Member("#", Qualified.plain(Basic.LONG), Long.BYTES)), 1);
      opaque.christen(name);
      types.put(name, opaque);
    }
    return types;
  }

  static boolean isImage(CType type) {
    return type instanceof Struct && TYPES.containsValue(type);
  }

  /** Returns a call of an image function, or null if a name is not one's. */
  static @Nullable Expr call(Token at, List<Expr> arguments) {
    CType type = RESULTS.get(at.text());
    if (at.is("get_image_dim")) {
      type =
          Basic.INT.times(
              !arguments.isEmpty() && arguments.getFirst().type().equals(TYPES.get("image3d_t"))
                  ? 4
                  : 2);
    } else if (at.text().startsWith("get_image_")) {
      type = Basic.INT;
    }
    return type == null ? null : refusal(type, at.text(), at);
  }

  static Expr refusal(CType type, String name, Token at) {
    return new Expr.Refusal(
        type,
        at.diagnostic(
            "unsupported",
            "'" + name + "': images and samplers are not supported; pass a __global pointer"));
  }
}
