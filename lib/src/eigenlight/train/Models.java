package eigenlight.train;

import eigenlight.data.Question;
import eigenlight.io.InputException;
import eigenlight.optics.Network;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** The trained models that come with the library, from {@code data/models}. */
public final class Models {
  public static final int HIGHEST_ORDER = 8;

  private Models() {}

  /** For the paper's chip and domain, of order 2, 3 or 4. */
  public static Model chip(int order) {
    InputException.require(
        order >= 2 && order <= 4,
        "no model for order " + order + ": those shipped for the paper's chip have orders 2 to 4");
    return named(order + "x" + order).orElseThrow();
  }

  /** For any real symmetric matrix of order 2 to 8, on a simulated Clements mesh. */
  public static Model signed(int order) {
    return answering(new Question(order, false, false));
  }

  /**
   * For any Hermitian matrix. At order 2 the exact steps make it real, so that model is the signed
   * one.
   */
  public static Model hermitian(int order) {
    return answering(new Question(order, order > 2, false));
  }

  /** For the eigenvalues and eigenvectors of any real symmetric matrix. */
  public static Model vectors(int order) {
    return answering(new Question(order, false, true));
  }

  /** The shipped model for every matrix of one kind, if there is one. */
  public static Optional<Model> find(Question question) {
    return named(name(question));
  }

  static Model answering(Question question) {
    Optional<Model> found = find(question);
    if (found.isEmpty()) {
      throw new InputException(
          "no model for order "
              + question.order()
              + (question.hermitian() ? " with complex elements" : "")
              + (question.vectors() ? " with vectors" : "")
              + " is shipped"
              + (question.order() < 2 || question.order() > Network.MAX_ORDER
                  ? ", and models have orders 2 to " + Network.MAX_ORDER
                  : "; train one with: " + question.trainingCommand()));
    }
    return found.get();
  }

  /** Such as signed-3x3, hermitian-3x3 or vectors-3x3. */
  static String name(Question question) {
    String kind =
        (question.hermitian() ? "hermitian-" : "") + (question.vectors() ? "vectors-" : "");
    return (kind.isEmpty() ? "signed-" : kind) + question.order() + "x" + question.order();
  }

  private static Optional<Model> named(String name) {
    try (InputStream in = Models.class.getResourceAsStream("/models/" + name + ".json")) {
      return in == null
          ? Optional.empty()
          : Optional.of(ModelFile.FORMAT.read(in, name, json -> ModelFile.fromJson(json)));
    } catch (IOException e) {
      throw InputException.of("cannot read the model " + name, e);
    }
  }
}
