package eigenlight.instruments;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.jr.ob.JSON;
import eigenlight.chip.Chip;
import eigenlight.io.InputException;
import eigenlight.io.JsonFormat;
import eigenlight.io.JsonObject;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.util.Map;

/** A chip behind the bridge's protocol, in the place of a user's own program. */
public final class BridgeEmulator implements Endpoint.Conversation {
  private static final JsonFormat REQUEST = new JsonFormat("eigenlight-request", 1);

  private final Chip chip;

  public BridgeEmulator(Chip chip) {
    this.chip = chip;
  }

  @Override
  public void run(InputStream in, OutputStream out) throws IOException {
    BufferedReader requests = new BufferedReader(new InputStreamReader(in, UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      out.write((JSON.std.asString(answer(line)) + "\n").getBytes(UTF_8));
      out.flush();
    }
  }

  private Map<String, Object> answer(String line) throws IOException {
    try {
      InputStream request = new ByteArrayInputStream(line.getBytes(UTF_8));
      return Map.of("watts", REQUEST.read(request, "request", this::read), "name", chip.name());
    } catch (InputException e) {
      return Map.of("error", String.valueOf(e.getMessage()));
    }
  }

  private double[] read(JsonObject request) {
    double[] settings = request.numbers(chip.design().drive());
    return request.has("lit") ? chip.read(settings, request.integers("lit")) : chip.read(settings);
  }
}
