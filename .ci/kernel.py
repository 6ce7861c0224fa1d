"""Talks to the notebooks' kernel as JupyterLab does."""

import json
import tempfile
import time
import unittest
from pathlib import Path

from jupyter_client.manager import start_new_kernel


class KernelTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.manager, cls.client = start_new_kernel(kernel_name="eigenlight", startup_timeout=180)
        code = "int unrun = 1;\nDatasets.pap"
        cls.first_completion = cls.client.complete(code, len(code), reply=True, timeout=120)["content"]

    @classmethod
    def tearDownClass(cls):
        cls.client.stop_channels()
        cls.manager.shutdown_kernel()

    def outputs(self, request, stop_when=None):
        """A request's outputs. Presses Stop at the first that holds the text stop_when."""
        found = []
        while True:
            message = self.client.get_iopub_msg(timeout=120)
            if message["parent_header"].get("msg_id") != request:
                continue
            content = message["content"]
            if content.get("execution_state") == "idle":
                return found
            if message["msg_type"] not in ("status", "execute_input"):
                found.append(content)
                if stop_when and stop_when in str(content):
                    stop_when = None
                    self.manager.interrupt_kernel()

    def cell(self, code, stop_when=None):
        return self.outputs(self.client.execute(code), stop_when)

    def value(self, code):
        return self.cell(code)[-1]["data"]["text/plain"]

    def test_completion_works_before_the_first_cell(self):
        self.assertIn("paper(", self.first_completion["matches"])
        self.assertEqual(len("int unrun = 1;\nDatasets."), self.first_completion["cursor_start"])

    def test_values_and_text_come_in_order(self):
        self.assertEqual("[1.0, 2.0]", self.value("// none\nvar a = new double[] {1, 2};\na // a"))
        shown = self.cell('System.out.print("σ"); display(1); System.out.print("b")')
        self.assertEqual(["σ", None, "b"], [output.get("text") for output in shown])

    def test_run_all_halts_at_an_error(self):
        self.cell("int ran = 0")
        requests = [self.client.execute(code) for code in ["1 / 0; ran++", "ran++", "ran++"]]
        outputs = [self.outputs(request) for request in requests]
        self.assertIn("/ by zero", outputs[0][0]["traceback"][0])
        self.assertEqual([[], []], outputs[1:])
        self.assertEqual("0", self.value("ran"))

    def test_stop_ends_a_loop_and_the_cells_behind_it(self):
        self.cell("long turns = 0")
        for body in ["", "if (turns % 1000000 == 0) System.out.println(turns);"]:
            loop = self.client.execute('System.out.println("go"); while (true) { turns++; %s }' % body)
            behind = self.client.execute("turns = -1")
            self.assertEqual(["Stopped."], self.outputs(loop, "go")[-1]["traceback"])
            self.outputs(behind)
            turns = self.value("turns")
            time.sleep(0.3)
            self.assertEqual(turns, self.value("turns"))
            self.assertNotEqual("-1", turns)

    def test_stop_and_restart_zero_the_heaters(self):
        with tempfile.TemporaryDirectory() as folder:
            last = Path(folder, "last request")
            answer = json.dumps({"watts": [1, 1, 1, 1]})
            bridge = f"while read line; do echo $line > '{last}'; echo '{answer}'; done"
            self.cell(f"var chip = Bench.bridge({json.dumps(bridge)}); var v = new double[53];")
            self.cell("v[0] = 2; chip.read(v);")
            self.assertIn("2.0", last.read_text())
            self.cell('chip.read(v); System.out.println("on"); Thread.sleep(50_000);', "on")
            zeros = {"volts": [0] * 53}
            deadline = time.time() + 20
            while json.loads(last.read_text() or "{}") != zeros:
                self.assertLess(time.time(), deadline)
                time.sleep(0.05)
            self.cell("chip.read(v);")
            self.assertIn("2.0", last.read_text())
            self.manager.restart_kernel()
            self.client.wait_for_ready(timeout=180)
            self.assertEqual(zeros, json.loads(last.read_text()))

    def test_training_shows_progress_and_stops(self):
        self.cell("var model = Models.chip(2); var kept = model;")
        train = "Recipe.paper().epochs(200_000).train(Networks.paperChip(2), Datasets.paper(2))"
        outputs = self.cell("model = " + train, stop_when="%")
        self.assertEqual(["Stopped."], outputs[-1]["traceback"])
        self.assertEqual("true", self.value("model == kept"))

    def test_stop_ends_a_parallel_stream(self):
        self.cell("var begun = new java.util.concurrent.atomic.AtomicLong();")
        train = "Recipe.paper().epochs(200_000).train(Networks.paperChip(2), Datasets.paper(2));"
        for work in [train, "while (true) begun.incrementAndGet();"]:
            each = 'begun.incrementAndGet(); System.out.println("go"); ' + work
            code = "IntStream.range(0, 64).parallel().forEach(i -> { %s })" % each
            self.assertEqual(["Stopped."], self.cell(code, "go")[-1]["traceback"])
            begun = self.value("begun.get()")
            time.sleep(0.5)
            self.assertEqual(begun, self.value("begun.get()"))
            self.assertEqual("0", self.value("ForkJoinPool.commonPool().getActiveThreadCount()"))
        self.assertEqual("4950", self.value("IntStream.range(0, 100).parallel().sum()"))

    def test_a_failed_declaration_keeps_the_earlier_value(self):
        self.cell("var mine = Models.chip(2); var before = mine;")
        for code in ["var mine = Models.chip(99);", 'var mine = Model.load("absent.json");']:
            self.assertEqual("mine keeps its earlier value.", self.cell(code)[-1]["traceback"][-1])
            self.assertEqual("true", self.value("mine != null && mine == before"))
        self.cell("var mine = Models.chip(missing);")
        self.assertEqual("true", self.value("mine != null && mine == before"))
        endless = 'Stream.of(before).peek(m -> { System.out.println("go"); while (true); })'
        self.cell("var mine = %s.toList().get(0);" % endless, "go")
        self.assertEqual("true", self.value("mine != null && mine == before"))
        self.assertEqual("mine has no value.", self.cell("var mine = 1 / 0;")[-1]["traceback"][-1])

    def test_shift_tab_shows_the_description(self):
        for code, after, words in [
            ('ChipDesign.of("8 m8").lit(', "", "The laser enters these inputs"),
            ("ChipDesign.clem", "ents(8)", "A Clements mesh with the laser"),
            ("VirtualChip.of(1).read(", "", "Only a chip with a switch"),
            ("Bench", "", "A chip on a lab bench"),
            ("Bench.open(Path.of(x), unkn", "own)", "Connects to a chip"),
        ]:
            reply = self.client.inspect(code + after, len(code), reply=True, timeout=120)["content"]
            self.assertIn(words, reply["data"]["text/plain"])
            self.assertNotIn("{@", reply["data"]["text/plain"])

    def test_a_silent_cell_shows_nothing_and_is_not_in_the_history(self):
        count = self.client.execute("int quiet = 1;", reply=True, timeout=120)["content"]["execution_count"]
        request = self.client.execute('System.out.println("x"); ++quiet', silent=True)
        self.assertEqual([], self.outputs(request))
        self.assertEqual("2", self.value("quiet"))
        cells = [[1, count, "int quiet = 1;"], [1, count + 1, "quiet"]]
        for query in [
            {"hist_access_type": "tail", "n": 2},
            {"hist_access_type": "range", "start": count, "stop": count + 2},
            {"hist_access_type": "search", "pattern": "*qu?et*"},
        ]:
            self.assertEqual(cells, self.client.history(reply=True, timeout=120, **query)["content"]["history"])

    def test_characters_stay_whole_however_they_are_written(self):
        text = "σ→𝛌" * 3000
        bytewise = 'for (byte b : "σ→𝛌".repeat(3000).getBytes("UTF-8")) System.out.write(b);'
        for code in [bytewise, 'System.out.print("σ→𝛌".repeat(3000));']:
            self.assertEqual(text, "".join(output["text"] for output in self.cell(code)))

    def test_shutdown_ends_a_busy_kernel(self):
        busy = 'System.out.println("go"); while (true) LockSupport.park();'
        self.cell("import java.util.concurrent.locks.*;")
        self.client.execute(busy)
        while "go\n" != self.client.get_iopub_msg(timeout=120)["content"].get("text"):
            pass
        self.client.shutdown()
        self.assertEqual("shutdown_reply", self.client.get_control_msg(timeout=30)["msg_type"])
        self.assertEqual(0, self.manager.provisioner.process.wait(timeout=30))
        self.manager.restart_kernel()
        self.client.wait_for_ready(timeout=180)

    def test_errors_are_short_and_have_no_colour(self):
        (line,) = self.cell('Models.chip(2).solve("1 2; 3")')[0]["traceback"]
        self.assertRegex(line, r"^error: [^\x1b]+$")
        for code in ["int b = missing;", "Missing c;", "void f() { missing(); } f()"]:
            self.assertIn("issing", "".join(self.cell(code)[0]["traceback"]), code)
        self.assertIn("error", self.cell("for (int i = 0; i < 3; i++) {")[0]["traceback"][0])

    def test_charts_and_tables_show_inline(self):
        self.cell("double[] x = {1, 2};")
        for code in [
            'QuickChart.getChart("t", "x", "y", "s", x, x)',
            'new Plot("t", "x", "y").line("s", x, x)',
            'new Plot("t", "x", "y").line("s", x, x).show()',
        ]:
            (output,) = self.cell(code)
            self.assertTrue(output["data"]["image/png"].startswith("iVBOR"), code)
        table = self.cell('Table.create("a <title>", DoubleColumn.create("x", x))')[0]
        self.assertIn("<caption>a &lt;title&gt;</caption>", table["data"]["text/html"])


if __name__ == "__main__":
    unittest.main()
