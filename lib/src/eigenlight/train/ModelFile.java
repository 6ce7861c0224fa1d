package eigenlight.train;

import eigenlight.data.Domain;
import eigenlight.data.Form;
import eigenlight.data.Question;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import eigenlight.io.JsonFormat;
import eigenlight.io.JsonObject;
import eigenlight.io.Names;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Detector;
import eigenlight.optics.Encoding;
import eigenlight.optics.Feed;
import eigenlight.optics.Hardware;
import eigenlight.optics.Network;
import eigenlight.optics.Nonlinearity;
import eigenlight.optics.Parameters;
import eigenlight.optics.Part;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A model as JSON, for a file of its own or as part of another. */
public final class ModelFile {
  static final JsonFormat FORMAT = new JsonFormat("eigenlight-model", 3);
  public static final JsonFormat REGRESSOR = new JsonFormat("eigenlight-regressor", 2);

  private ModelFile() {}

  public static Map<String, Object> toJson(Model model) {
    InputException.require(
        !Double.isNaN(model.origin().validationRmse()),
        "a checkpoint has no validation score, so it cannot be saved; save the training's model()");
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("origin", toJson(model.origin()));
    Question question = model.question();
    if (question.hermitian() || question.vectors()) {
      json.put(
          "question",
          new TreeMap<>(
              Map.of(
                  "order",
                  question.order(),
                  "hermitian",
                  question.hermitian(),
                  "vectors",
                  question.vectors())));
    }
    json.put("domain", model.domain().toJson());
    json.put("form", Names.of(model.form()));
    json.putAll(toJson(model.regressor()));
    return json;
  }

  public static Map<String, Object> toJson(Regressor regressor) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("chip", regressor.network().chip().toJson());
    List<Map<String, Object>> sections = regressor.network().chip().sectionsToJson();
    if (!sections.isEmpty()) {
      json.put("sections", sections);
    }
    json.put("network", toJson(regressor.network()));
    if (!regressor.hardware().equals(Hardware.IDEAL)) {
      json.put("hardware", regressor.hardware().toJson());
    }
    json.put("units", regressor.units.toJson());
    json.put("parameters", toJson(regressor.parameters()));
    return json;
  }

  private static Map<String, Object> toJson(Origin origin) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("command", origin.command());
    json.put("seed", origin.seed());
    json.put("validationRmse", origin.validationRmse());
    json.put("validationAccuracy", origin.validationAccuracy());
    return json;
  }

  private static Map<String, Object> toJson(Network network) {
    Map<String, Object> json = new LinkedHashMap<>();
    if (network.isForMatrices()) {
      json.put("order", network.outputs());
    } else {
      json.put("features", network.features());
      json.put("outputs", network.outputs());
    }
    json.put("feed", Names.of(network.feed()));
    if (!network.feed().setsPhases()) {
      json.put("encoding", Names.of(network.encoding()));
    }
    json.put("detector", Names.of(network.detector()));
    if (Double.isFinite(network.fieldLimit())) {
      json.put("fieldLimit", network.fieldLimit());
    }
    if (network.passes() > 1) {
      json.put("passes", network.passes());
      json.put("memory", network.memory());
    }
    return json;
  }

  // As floats, which print in half the digits of the doubles that they equal.
  private static Map<String, Object> toJson(Parameters parameters) {
    Map<String, Object> json = new LinkedHashMap<>();
    for (Part part : storedParts(parameters.network())) {
      double[] values = parameters.get(part);
      Float[] floats = new Float[values.length];
      for (int i = 0; i < values.length; i++) {
        floats[i] = (float) values[i];
      }
      // The weights of several passes are so many that reading them as text would take too long.
      boolean packed = part == Part.WEIGHTS && parameters.network().passes() > 1;
      json.put(Names.of(part), packed ? JsonObject.packed(values) : floats);
    }
    return json;
  }

  private static Set<Part> storedParts(Network network) {
    Set<Part> parts = EnumSet.allOf(Part.class);
    if (network.passes() == 1) {
      parts.remove(Part.MEAN_INTENSITY);
    }
    return parts;
  }

  /** If the model has a nonlinearity of a user's own, that must be among {@code own}. */
  public static Model fromJson(JsonObject json, Nonlinearity... own) {
    Regressor regressor = regressor(json, own);
    Question question = new Question(regressor.network().outputs(), false, false);
    if (json.has("question")) {
      JsonObject asked = json.object("question");
      question =
          new Question(asked.integer("order"), asked.flag("hermitian"), asked.flag("vectors"));
    }
    JsonObject origin = json.object("origin");
    return new Model(
        regressor,
        question,
        Domain.fromJson(json.object("domain"), question),
        json.has("chip") ? json.choice("form", Form.class) : Form.AS_GIVEN,
        new Origin(
            origin.text("command"),
            origin.longInteger("seed"),
            origin.number("validationRmse"),
            origin.number("validationAccuracy")));
  }

  public static Regressor regressor(JsonObject json, Nonlinearity... own) {
    json.ignore("sections"); // They are for other readers, and follow from the chip.
    JsonObject electronics = json.object("network");
    // Version 1 names only a mesh, and means the paper's modulators and absorber.
    ChipDesign chip =
        electronics.has("mesh")
            ? ChipDesign.of(electronics.text("mesh"))
            : ChipDesign.fromJson(json.object("chip"), own);
    Network network = network(electronics, chip);
    return new Regressor(
        parameters(json.object("parameters"), network),
        Units.fromJson(json.object("units"), network),
        json.has("hardware") ? Hardware.fromJson(json.object("hardware"), chip) : Hardware.IDEAL);
  }

  private static Network network(JsonObject json, ChipDesign chip) {
    int passes = json.has("passes") ? json.integer("passes") : 1;
    int outputs = json.integer(json.has("features") ? "outputs" : "order");
    int features =
        json.has("features") ? json.integer("features") : SymmetricMatrix.elements(outputs);
    Network network = Network.of(features, outputs, chip, passes);
    network = json.has("memory") ? network.withMemory(json.integer("memory")) : network;
    network = network.with(json.choice("feed", Feed.class));
    if (!network.feed().setsPhases()) {
      network = network.with(json.choice("encoding", Encoding.class));
    }
    return network
        .with(json.choice("detector", Detector.class))
        .withFieldLimit(json.number("fieldLimit", Double.POSITIVE_INFINITY));
  }

  private static Parameters parameters(JsonObject json, Network network) {
    Parameters parameters = Parameters.neutral(network);
    for (Part part : storedParts(network)) {
      double[] values = json.numbers(Names.of(part), part.size(network));
      for (double value : values) {
        if (!Float.isFinite((float) value)
            || ((part == Part.GAINS || part == Part.MEAN_INTENSITY) && value <= 0)) {
          throw new InputException("'" + Names.of(part) + "' cannot hold " + value);
        }
      }
      parameters = parameters.with(part, values);
    }
    return parameters;
  }
}
