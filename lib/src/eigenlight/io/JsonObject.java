package eigenlight.io;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Typed access to a parsed JSON object. Each error names its key. */
public final class JsonObject {
  private final Map<?, ?> members;
  private final Set<String> asked = new HashSet<>();
  private final List<JsonObject> children = new ArrayList<>();

  private JsonObject(Map<?, ?> members) {
    this.members = members;
  }

  static JsonObject of(@Nullable Object value, String what) {
    if (value instanceof Map<?, ?> map) {
      return new JsonObject(map);
    }
    throw new InputException(what + " must hold a JSON object");
  }

  public boolean has(String key) {
    return members.containsKey(key);
  }

  /** The keys, in the file's order. */
  public List<String> keys() {
    List<String> keys = new ArrayList<>();
    for (Object key : members.keySet()) {
      keys.add(key.toString());
    }
    return keys;
  }

  /** Lets these keys pass unread, such as those that another program keeps in the same file. */
  public void ignore(String... keys) {
    asked.addAll(List.of(keys));
  }

  public String text(String key) {
    return cast(key, member(key), String.class, "text");
  }

  public boolean flag(String key) {
    return cast(key, member(key), Boolean.class, "true or false");
  }

  public int integer(String key) {
    return whole(key, member(key), "a whole number");
  }

  public long longInteger(String key) {
    return member(key) instanceof Long value ? value : integer(key);
  }

  public double number(String key) {
    return finite(key, member(key));
  }

  /** The number, or {@code usual} if the key is absent. */
  public double number(String key, double usual) {
    return has(key) ? number(key) : usual;
  }

  public boolean isText(String key) {
    return members.get(key) instanceof String;
  }

  public List<Integer> integers(String key) {
    List<Integer> integers = new ArrayList<>();
    for (Object item : list(key)) {
      integers.add(whole(key, item, "a list of whole numbers"));
    }
    return integers;
  }

  /** A list of numbers, or the text that {@link #packed} makes of one. */
  public double[] numbers(String key) {
    if (isText(key)) {
      return unpacked(key);
    }
    List<?> items = list(key);
    double[] values = new double[items.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = finite(key, items.get(i));
    }
    return values;
  }

  public double[] numbers(String key, int count) {
    double[] values = numbers(key);
    if (values.length != count) {
      throw new InputException("'" + key + "' has " + values.length + " numbers, not " + count);
    }
    return values;
  }

  /**
   * Numbers as base64 text of little-endian 32-bit floats, which keep 7 digits. For many weights
   * this is far smaller than a list, and far quicker to read.
   */
  public static String packed(double[] values) {
    ByteBuffer bytes = ByteBuffer.allocate(Float.BYTES * values.length);
    bytes.order(ByteOrder.LITTLE_ENDIAN);
    for (double value : values) {
      bytes.putFloat((float) value);
    }
    return Base64.getEncoder().encodeToString(bytes.array());
  }

  private double[] unpacked(String key) {
    byte[] bytes;
    try {
      bytes = Base64.getDecoder().decode(text(key));
    } catch (IllegalArgumentException e) {
      throw new InputException("'" + key + "' must be a list, or base64 text of floats", e);
    }
    InputException.require(bytes.length % Float.BYTES == 0, "'" + key + "' is cut short");
    // One bulk copy, since a loop of single reads is slow until the JVM has compiled it.
    float[] floats = new float[bytes.length / Float.BYTES];
    ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().get(floats);
    double[] values = new double[floats.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = floats[i];
      if (!Double.isFinite(values[i])) {
        throw notFinite(key, values[i]);
      }
    }
    return values;
  }

  public List<String> texts(String key) {
    List<String> texts = new ArrayList<>();
    for (Object item : list(key)) {
      texts.add(cast(key, item, String.class, "a list of texts"));
    }
    return texts;
  }

  /** The constant that the key names. */
  public <E extends Enum<E>> E choice(String key, Class<E> type) {
    return Names.parse(type, text(key), key);
  }

  public JsonObject object(String key) {
    return child(member(key), "'" + key + "'");
  }

  public List<JsonObject> objects(String key) {
    List<JsonObject> objects = new ArrayList<>();
    for (Object item : list(key)) {
      objects.add(child(item, "each item of '" + key + "'"));
    }
    return objects;
  }

  private JsonObject child(@Nullable Object value, String what) {
    JsonObject child = of(value, what);
    children.add(child);
    return child;
  }

  void rejectUnreadKeys() {
    for (Object key : members.keySet()) {
      if (!asked.contains(key.toString())) {
        throw new InputException("unknown key '" + key + "'");
      }
    }
    for (JsonObject child : children) {
      child.rejectUnreadKeys();
    }
  }

  private List<?> list(String key) {
    return cast(key, member(key), List.class, "a list");
  }

  private Object member(String key) {
    Object value = members.get(key);
    if (value == null) {
      throw new InputException("'" + key + (has(key) ? "' is null" : "' is missing"));
    }
    asked.add(key);
    return value;
  }

  // NumPy and MATLAB write 4 as 4.0.
  private static int whole(String key, @Nullable Object value, String expected) {
    if (value instanceof Number number && number.doubleValue() == number.intValue()) {
      return number.intValue();
    }
    throw new InputException("'" + key + "' must be " + expected);
  }

  private static double finite(String key, @Nullable Object value) {
    if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      return number.doubleValue();
    }
    throw notFinite(key, value);
  }

  private static InputException notFinite(String key, @Nullable Object value) {
    String found = value instanceof String ? "the text \"" + value + '"' : String.valueOf(value);
    return new InputException("'" + key + "' holds " + found + " where a finite number belongs");
  }

  private static <T> T cast(String key, @Nullable Object value, Class<T> type, String expected) {
    if (!type.isInstance(value)) {
      throw new InputException("'" + key + "' must be " + expected);
    }
    return type.cast(value);
  }
}
