package eigenlight.io;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * A kind of JSON file. Files carry the keys {@code format} and {@code version}; one typed by hand
 * may leave them out, and is then version 1.
 */
public record JsonFormat(String name, int version) {

  /** Whether a file names this format. It does not if it cannot be read, and reading says why. */
  public boolean isOf(Path file) {
    try (InputStream in = Files.newInputStream(file);
        JsonParser tokens = JSON.std.createParser(in)) {
      tokens.nextToken();
      for (String key = tokens.nextFieldName(); key != null; key = tokens.nextFieldName()) {
        if (key.equals("format")) {
          return name.equals(tokens.nextTextValue());
        }
        tokens.nextToken();
        tokens.skipChildren();
      }
      return false;
    } catch (IOException e) {
      return false;
    }
  }

  /** Parses a file. A key that the parser never asks for is an error, as it is likely misspelt. */
  public <T> T read(Path file, Function<JsonObject, T> parser) {
    try (InputStream in = Files.newInputStream(file)) {
      return read(in, file.toString(), parser);
    } catch (IOException e) {
      throw InputException.of("cannot read " + file, e);
    }
  }

  /** As {@link #read(Path, Function)}; {@code source} names the stream in errors. */
  public <T> T read(InputStream in, String source, Function<JsonObject, T> parser)
      throws IOException {
    try (JsonParser tokens = JSON.std.createParser(in)) {
      JsonObject json = JsonObject.of(JSON.std.anyFrom(tokens), "the file");
      InputException.require(tokens.nextToken() == null, "text follows the closing brace");
      String format = json.has("format") ? json.text("format") : name;
      InputException.require(
          format.equals(name), "its format is '" + format + "', and '" + name + "' is needed");
      int found = json.has("version") ? json.integer("version") : 1;
      InputException.require(
          found >= 1 && found <= version,
          "it has version " + found + ", and this release reads up to version " + version);
      T value = parser.apply(json);
      json.rejectUnreadKeys();
      return value;
    } catch (JsonProcessingException e) {
      String where = e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
      String cause = e.getOriginalMessage().replaceFirst("(?s) ?(\\(start marker|\\n).*", "");
      throw new InputException(source + ": not valid JSON" + where + ": " + cause, e);
    } catch (InputException e) {
      throw new InputException(source + ": " + e.getMessage(), e);
    }
  }

  /**
   * Writes by the rule of {@link Keeping}. Values are numbers, text, booleans, arrays, lists or
   * maps of those.
   */
  public void write(Path file, Map<String, Object> body) {
    Map<String, Object> all = new LinkedHashMap<>();
    all.put("format", name);
    all.put("version", version);
    all.putAll(body);
    try {
      Keeping.write(file, JSON.std.with(JSON.Feature.PRETTY_PRINT_OUTPUT).asString(all) + "\n");
    } catch (IOException e) {
      throw InputException.of("cannot write " + file, e);
    }
  }
}
