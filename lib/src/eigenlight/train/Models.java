package eigenlight.train;

import eigenlight.io.InputException;
import java.io.IOException;
import java.io.InputStream;

/** The trained models that come with the library, from {@code data/models}. */
public final class Models {
  public static final int HIGHEST_ORDER = 8;

  private Models() {}

  /** For the paper's chip and domain, of order 2, 3 or 4. */
  public static Model chip(int order) {
    return named(name(order, 4, "the paper's chip"));
  }

  /** For any symmetric matrix of order 2 to 8, on a simulated Clements mesh. */
  public static Model signed(int order) {
    return named(signedName(order));
  }

  static String signedName(int order) {
    return "signed-" + name(order, HIGHEST_ORDER, "signed matrices");
  }

  private static String name(int order, int highest, String use) {
    if (order < 2 || order > highest) {
      throw new InputException(
          "no model for order "
              + order
              + ": those shipped for "
              + use
              + " have orders 2 to "
              + highest);
    }
    return order + "x" + order;
  }

  private static Model named(String name) {
    try (InputStream in = Models.class.getResourceAsStream("/models/" + name + ".json")) {
      InputException.require(in != null, "the library was built without the model " + name);
      return ModelFile.FORMAT.read(in, name, json -> ModelFile.fromJson(json));
    } catch (IOException e) {
      throw InputException.of("cannot read the model " + name, e);
    }
  }
}
