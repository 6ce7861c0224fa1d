package eigenlight.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An array in NumPy's .npy format, with a line for each run of its last axis. If the last two of
 * three or more axes are equally long, it is a stack, and a blank line follows each matrix.
 */
final class NpyLines implements Lines {
  private static final int MAX_HEADER = 1 << 16;
  private static final int MAX_FORTRAN_BYTES = 2_000_000_000;
  private static final String CUT_SHORT = "the file ends before its array does";

  private final InputStream in;
  private final ByteOrder byteOrder;
  private final char kind;
  private final int itemBytes;
  private final int[] shape;
  private final int width;
  private final long rows;
  private final boolean stack;
  // In Fortran's order a row is scattered through the file, so all of it is mapped.
  private final @Nullable ByteBuffer whole;
  private long row;
  private boolean blankIsDue;

  static Lines open(InputStream raw) throws IOException {
    InputStream in = new BufferedInputStream(raw, 1 << 16);
    boolean wide = read(in, 8, ByteOrder.LITTLE_ENDIAN).get(6) > 1;
    ByteBuffer size = read(in, wide ? 4 : 2, ByteOrder.LITTLE_ENDIAN);
    int length = wide ? size.getInt() : size.getChar();
    check(length >= 0 && length <= MAX_HEADER, "its .npy header is damaged");
    return new NpyLines(in, new String(read(in, length, ByteOrder.BIG_ENDIAN).array(), UTF_8));
  }

  private NpyLines(InputStream in, String header) throws IOException {
    this.in = in;
    Matcher type = Pattern.compile("descr.: *.([<>|=])(f[48]|[iu][1248]|b1)\\W").matcher(header);
    check(type.find(), "its array is not of plain real numbers; save a.astype(float) instead");
    byteOrder = type.group(1).equals(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    kind = type.group(2).charAt(0);
    itemBytes = type.group(2).charAt(1) - '0';
    Matcher axes =
        Pattern.compile("shape.: *\\(((?:[1-9]\\d{0,8}+L?,? *){1,32})\\)").matcher(header);
    check(axes.find(), "its array is empty, or its .npy header is damaged");
    shape = Arrays.stream(axes.group(1).split("\\D+")).mapToInt(Integer::parseInt).toArray();
    width = shape[shape.length - 1];
    check(
        width <= NumberRows.MAX_CELLS,
        "its last axis is longer than " + NumberRows.MAX_CELLS + "; put the long axis first");
    double items = Arrays.stream(shape).asDoubleStream().reduce(1, (a, b) -> a * b);
    rows = (long) (items / width);
    stack = shape.length > 2 && shape[shape.length - 2] == width;
    boolean fortran = Pattern.compile("fortran_order.: *True").matcher(header).find();
    check(
        !fortran || items * itemBytes <= MAX_FORTRAN_BYTES,
        "it is in Fortran's order and above 2 GB; save numpy.ascontiguousarray(a) instead");
    whole = fortran ? mapped(in, (int) (items * itemBytes)).order(byteOrder) : null;
  }

  /**
   * Goes through a temporary file, as the stream may be a pipe and the array larger than the heap.
   */
  private static ByteBuffer mapped(InputStream in, int count) throws IOException {
    Path file = Files.createTempFile("eigenlight", ".npy");
    try (FileChannel copy = FileChannel.open(file, READ, WRITE, DELETE_ON_CLOSE)) {
      check(copy.transferFrom(Channels.newChannel(in), 0, count) == count, CUT_SHORT);
      return copy.map(FileChannel.MapMode.READ_ONLY, 0, count);
    }
  }

  @Override
  public @Nullable String next() throws IOException {
    if (blankIsDue) {
      blankIsDue = false;
      return "";
    }
    if (row == rows) {
      check(in.read() < 0, "more follows its first array; save one stacked array instead");
      return null;
    }
    ByteBuffer bytes = whole != null ? whole : read(in, width * itemBytes, byteOrder);
    long first = 0;
    if (whole != null) {
      int[] index = index(row);
      for (int axis = index.length - 1; axis >= 0; axis--) {
        first = first * shape[axis] + index[axis];
      }
    }
    StringJoiner line = new StringJoiner("\t");
    for (int i = 0; i < width; i++) {
      long item = whole != null ? first + i * rows : i;
      line.add(NumberOutput.toString(value(bytes, (int) item * itemBytes), true));
    }
    row++;
    blankIsDue = stack && row % width == 0;
    return line.toString();
  }

  /** NumPy's index of the row, such as "index [4, 0]". */
  @Override
  public String place(int line) {
    long at = line - 1L - (stack ? (line - 1) / (width + 1) : 0);
    return "index " + Arrays.toString(index(Math.max(0, Math.min(at, rows - 1))));
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private int[] index(long ofRow) {
    int[] index = new int[shape.length - 1];
    long rest = ofRow;
    for (int axis = index.length - 1; axis >= 0; axis--) {
      index[axis] = (int) (rest % shape[axis]);
      rest /= shape[axis];
    }
    return index;
  }

  private double value(ByteBuffer bytes, int at) {
    if (kind == 'f') {
      return itemBytes == 8 ? bytes.getDouble(at) : bytes.getFloat(at);
    }
    long signed =
        switch (itemBytes) {
          case 1 -> bytes.get(at);
          case 2 -> bytes.getShort(at);
          case 4 -> bytes.getInt(at);
          default -> bytes.getLong(at);
        };
    return (double) signed + (kind == 'u' && signed < 0 ? Math.scalb(1.0, 8 * itemBytes) : 0);
  }

  private static ByteBuffer read(InputStream in, int count, ByteOrder order) throws IOException {
    byte[] bytes = in.readNBytes(count);
    check(bytes.length == count, CUT_SHORT);
    return ByteBuffer.wrap(bytes).order(order);
  }

  private static void check(boolean condition, String cause) throws IOException {
    if (!condition) {
      throw new IOException(cause);
    }
  }
}
