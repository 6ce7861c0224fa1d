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
        cls.first_completion = cls.client.complete(code, len(code), reply=True)["content"]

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
