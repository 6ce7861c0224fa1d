package eigenlight.data;

import eigenlight.io.InputException;
import eigenlight.io.JsonObject;
import java.util.Map;
import java.util.Optional;

/** The matrices that a model has learnt, and the exact ways to bring others among them. */
public sealed interface Domain permits NonNegativeDomain, SignedDomain, NormalDomain, FamilyDomain {
  boolean contains(SymmetricMatrix matrix);

  /** Empty if no exact step brings the matrix in. */
  Optional<Placement> place(SymmetricMatrix matrix);

  /** Some matrix that {@link #place} accepts, for showing a model at work. */
  default SymmetricMatrix example(int order) {
    return SymmetricMatrix.of(order, (i, j) -> i == j ? 4 - i % 2 : j - i == 1 ? 1 : 0);
  }

  /** The deviation from which a prediction counts as wrong. */
  default double tolerance() {
    return 1;
  }

  /** Whether the paper's accuracy rule alone says how good a model is, and its RMSE does not. */
  default boolean isJudgedByAccuracy() {
    return false;
  }

  /** The exact steps that our best recipe takes on these matrices. */
  default Form bestForm() {
    return Form.CENTRED;
  }

  Map<String, Object> toJson();

  static Domain fromJson(JsonObject json, Question question) {
    int elements = question.features();
    String kind = json.text("kind");
    return switch (kind) {
      case "non-negative" -> new NonNegativeDomain(json.number("range"));
      case "signed" -> new SignedDomain();
      case "normal" -> new NormalDomain(json.number("sigma"));
      case "family" ->
          new FamilyDomain(
              question.order(),
              json.numbers("least", elements),
              json.numbers("greatest", elements));
      default -> throw new InputException("unknown kind of domain '" + kind + "'");
    };
  }
}
