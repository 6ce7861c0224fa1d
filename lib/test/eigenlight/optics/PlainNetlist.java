package eigenlight.optics;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.apache.commons.math3.complex.Complex;
import org.apache.commons.math3.complex.ComplexUtils;

/** A netlist as plain maps, run by each component's textbook rule with no part of the library. */
public final class PlainNetlist {
  public final Map<String, String> kinds = new LinkedHashMap<>();
  public final Map<String, String> connections = new LinkedHashMap<>();
  public final Map<String, String> ports = new LinkedHashMap<>();
  private final Map<String, Integer> sizes = new HashMap<>();

  /** Reads an exported netlist. */
  public static PlainNetlist read(Path file) throws IOException {
    Map<String, Object> json = JSON.std.mapFrom(file.toFile());
    PlainNetlist netlist = new PlainNetlist();
    ((Map<?, ?>) json.get("instances"))
        .forEach(
            (name, value) -> {
              Map<?, ?> instance = (Map<?, ?>) value;
              netlist.kinds.put((String) name, (String) instance.get("component"));
              if (instance.get("settings") instanceof Map<?, ?> settings) {
                netlist.sizes.put((String) name, (Integer) settings.get("size"));
              }
            });
    ((Map<?, ?>) json.get("connections"))
        .forEach((from, to) -> netlist.connections.put((String) from, (String) to));
    ((Map<?, ?>) json.get("ports"))
        .forEach((name, port) -> netlist.ports.put((String) name, (String) port));
    return netlist;
  }

  /** Components of every kind, wired at random, with some ports left open. */
  public static PlainNetlist random(int inputs, int components, Random random) {
    PlainNetlist netlist = new PlainNetlist();
    List<String> ends = new ArrayList<>();
    for (int input = 0; input < inputs; input++) {
      netlist.kinds.put("lead" + input, input == 0 ? "shifter" : "waveguide");
      netlist.ports.put("in" + input, "lead" + input + ",in0");
      ends.add("lead" + input + ",out0");
    }
    List<String> choices =
        List.of(
            "shifter shifter shifter shifter coupler coupler coupler splitter combiner multiport nonlinear gain waveguide"
                .split(" "));
    for (int i = 0; i < components; i++) {
      String kind = choices.get(random.nextInt(choices.size()));
      String name = "x" + i;
      netlist.kinds.put(name, kind);
      netlist.sizes.put(name, 3);
      int ins = kind.equals("multiport") ? 3 : kind.matches("coupler|combiner") ? 2 : 1;
      int outs = kind.equals("splitter") ? 2 : kind.equals("combiner") ? 1 : ins;
      for (int port = 0; port < ins; port++) {
        if (kind.equals("waveguide") || (ends.size() > 1 && random.nextInt(12) > 0)) {
          netlist.connections.put(ends.remove(random.nextInt(ends.size())), name + ",in" + port);
        }
      }
      for (int port = 0; port < outs; port++) {
        if (port == 0 || random.nextInt(4) > 0) {
          ends.add(name + ",out" + port);
        }
      }
    }
    Collections.shuffle(ends, random);
    for (int output = 0; output < ends.size(); output++) {
      netlist.ports.put("out" + output, ends.get(output));
    }
    return netlist;
  }

  public List<String> shifters() {
    return kinds.keySet().stream().filter(name -> kinds.get(name).equals("shifter")).toList();
  }

  /** Writes a chip file with the instances in a random order, and reads it. */
  public ChipDesign load(Path file, Map<String, Object> keys, Random random) {
    List<String> names = new ArrayList<>(kinds.keySet());
    Collections.shuffle(names, random);
    Map<String, Object> instances = new LinkedHashMap<>();
    for (String name : names) {
      Map<String, Object> settings = Map.of("size", sizes.getOrDefault(name, 0));
      instances.put(name, Map.of("component", kinds.get(name), "settings", settings));
    }
    Map<String, Object> json = new HashMap<>(keys);
    json.put("netlist", Map.of("instances", instances, "connections", connections, "ports", ports));
    try {
      Files.writeString(file, JSON.std.asString(json));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return ChipDesign.load(file);
  }

  /** The field at each watched output. The chip gives only its names, its laser and its law. */
  public Complex[] fields(ChipDesign chip, double[] phases) {
    // The collector fails if a port has two feeds.
    Map<String, String> feeds =
        connections.keySet().stream().collect(Collectors.toMap(connections::get, from -> from));
    Map<String, Complex> known = new HashMap<>();
    chip.lit().forEach(input -> known.put(ports.get("in" + input), new Complex(16)));
    Map<String, Double> turns = new HashMap<>();
    for (int heater = 0; heater < phases.length; heater++) {
      turns.put(chip.heaterName(heater), phases[heater]);
    }
    Run run = new Run(chip.nonlinearity(), feeds, turns, known);
    return chip.watched().stream()
        .map(output -> field(ports.get("out" + output), run))
        .toArray(Complex[]::new);
  }

  private record Run(
      Nonlinearity law,
      Map<String, String> feeds,
      Map<String, Double> phases,
      Map<String, Complex> known) {}

  private Complex field(String port, Run run) {
    Complex field = run.known.get(port);
    if (field == null) {
      String[] parts = port.split(",out", -1);
      String feed = run.feeds.get(port);
      field =
          parts.length == 2
              ? leaving(parts[0], Integer.parseInt(parts[1]), run)
              : feed == null ? Complex.ZERO : field(feed, run);
      run.known.put(port, field);
    }
    return field;
  }

  private Complex leaving(String name, int out, Run run) {
    IntFunction<Complex> in = i -> field(name + ",in" + i, run);
    Complex first = in.apply(0);
    double half = Math.sqrt(0.5);
    return switch (kinds.get(name)) {
      case "shifter" -> turned(first, run.phases.get(name));
      case "splitter" -> first.multiply(half);
      case "combiner" -> first.add(in.apply(1)).multiply(half);
      case "coupler" -> in.apply(out).add(in.apply(1 - out).multiply(Complex.I)).multiply(half);
      case "gain", "waveguide" -> first;
      case "nonlinear" -> {
        double intensity = Math.pow(first.abs(), 2);
        yield turned(first, run.law.phaseAt(intensity, run.law.values()))
            .multiply(run.law.amplitudeAt(intensity, run.law.values()));
      }
      case "multiport" -> {
        int size = sizes.get(name);
        Complex sum = Complex.ZERO;
        for (int k = 0; k < size; k++) {
          sum = sum.add(turned(in.apply(k), 2 * Math.PI * k * out / size));
        }
        yield sum.divide(Math.sqrt(size));
      }
      default -> throw new AssertionError(name);
    };
  }

  private static Complex turned(Complex field, double radians) {
    return field.multiply(ComplexUtils.polar2Complex(1, radians));
  }
}
