package eigenlight.train;

import eigenlight.io.InputException;
import java.io.IOException;
import java.io.InputStream;

/** The trained models that come with the library, from {@code data/models}. */
public final class Models {
  private Models() {}

  /** For the paper's chip and domain, of order 2, 3 or 4. */
  public static Model chip(int order) {
    return named(chipName(order));
  }

  /** For any symmetric matrix of order 2, 3 or 4, on a wider simulated mesh. */
  public static Model signed(int order) {
    return named(signedName(order));
  }

  static String signedName(int order) {
    return "signed-" + chipName(order);
  }

  static String chipName(int order) {
    if (order < 2 || order > 4) {
      throw new InputException(
          "no model for order " + order + ": the shipped ones are for orders 2 to 4");
    }
    return order + "x" + order;
  }

  private static Model named(String name) {
    try (InputStream in = Models.class.getResourceAsStream("/models/" + name + ".json")) {
      InputException.require(in != null, "the library was built without the model " + name);
      return ModelFile.FORMAT.read(in, name, ModelFile::fromJson);
    } catch (IOException e) {
      throw InputException.of("cannot read the model " + name, e);
    }
  }
}
