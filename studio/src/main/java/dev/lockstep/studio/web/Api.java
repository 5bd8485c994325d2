package dev.lockstep.studio.web;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.lockstep.core.InputException;
import java.nio.file.InvalidPathException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Sends each of the page's requests, a name and a JSON object, to the method that answers it. */
final class Api {
  private final Gson gson = new Gson();
  private final Map<String, Function<JsonObject, Object>> routes = new HashMap<>();
  private final Building building;

  Api(Editing editing, Toolchain toolchain) {
    building = new Building(editing, toolchain);
    routes.put("start", _ -> editing.first());
    routes.put("index", _ -> editing.index());
    route("open", Editing.Name.class, editing::open);
    route("save", Editing.Save.class, editing::save);
    route("word", Editing.Caret.class, editing::word);
    route("complete", Editing.Caret.class, editing::complete);
    route("build", Building.Request.class, building::build);
    route("optimize", Building.Request.class, building::optimize);
    routes.put("stop", _ -> building.stop());
    routeToBuild("move", Debugging.Move.class, Debugging::move);
    routeToBuild("state", Debugging.Look.class, Debugging::state);
    routeToBuild("heat", Debugging.Look.class, Debugging::heat);
    routeToBuild("origin", Debugging.Look.class, Debugging::origin);
    routeToBuild("array", Debugging.Page.class, Debugging::array);
    routeToBuild("chart", Debugging.Page.class, Debugging::chart);
    routeToBuild("output", JsonObject.class, (debugging, _) -> debugging.output());
  }

  private <T> void route(String name, Class<T> type, Function<T, Object> method) {
    routes.put(name, request -> method.apply(gson.fromJson(request, type)));
  }

  private <T> void routeToBuild(
      String name, Class<T> type, BiFunction<Debugging, T, Object> method) {
    routes.put(
        name,
        request ->
            method.apply(
                building.get(request.get("build").getAsInt()), gson.fromJson(request, type)));
  }

  String answer(String name, String request) {
    Function<JsonObject, Object> method = routes.get(name);
    if (method == null) {
      throw new Refusal(Refusal.NOT_FOUND, "there is no request `" + name + "`");
    }
    try {
      return gson.toJson(method.apply(JsonParser.parseString(request).getAsJsonObject()));
    } catch (JsonParseException | InvalidPathException malformed) {
      throw new Refusal(Refusal.BAD_REQUEST, "the request is malformed: " + malformed.getMessage());
    } catch (InputException mistake) {
      throw new Refusal(Refusal.BAD_REQUEST, mistake.getMessage());
    }
  }

  void stop() {
    building.stop();
  }
}
