"""Slurm's command lines, and the messages that its page promises."""
import re
import unittest

from command import ROOT, CommandTest


class SlurmTest(CommandTest):
    def job(self, line, **members):
        return self.scenario("job.json", cluster={"nodes": [{"names": "n[1-4]", "cpus": 4}]},
                             commands=[{"name": "job", "run": line}], **members)

    def test_each_scenario_in_the_message_table_sends_its_messages(self):
        rows = re.findall(r"^\| (`.*) \| (.*) \| \[.*\]\(\.\./(.*)\) \|$", (ROOT / "docs/slurm.md").read_text(), re.M)
        self.assertGreater(len(rows), 30)
        sent = {path: {event.get("message") for event in self.trace(ROOT / path)} for path in {row[2] for row in rows}}
        for old, new, path in rows:
            for name in re.findall(r"`(\w+)`", old if new == "the same" else new):
                self.assertIn(name, sent[path], path)

    def test_a_wrong_line_is_refused_with_the_reason(self):
        for line, reason in [("srun --ntask-per-node=2 true", "did you mean 'ntasks-per-node'"),
                             ("srun --gres=gpu:1 true", "--gres: it would change the outcome"),
                             ("srun -N0 true", "--nodes: expected a whole number"),
                             ("srun -w n9 true", "n9"),
                             ("srun -N2", "needs a program"),
                             ("sbatch --array=1-4 --wrap=true", "--array"),
                             ("sbatch again.sh", "none may submit itself"),
                             ("scontrol update NodeName=n1 State=DOWN", "Reason"),
                             ("scontrol update JobId=1 Nice=3", "Nice is not modelled")]:
            with self.subTest(line):
                path = self.job(line, scripts={"again.sh": ["sbatch again.sh"]})
                self.assertIn(reason, self.launchsim("run", path, status=2).stderr)

    def test_an_option_without_effect_is_listed(self):
        self.assertEqual(self.result(self.job("srun --cpu-bind=cores -N2 true"))["ignored"], ["srun --cpu-bind"])

    def test_the_line_beats_the_script(self):
        path = self.job("sbatch -N3 job.sh", scripts={"job.sh": ["#SBATCH -N2 -J mine", "true", "#SBATCH -J late"]})
        job = self.result(path)["jobs"]["1"]
        self.assertEqual((job["nodes"], job["name"]), ("n[1-3]", "mine"))

    def test_output_goes_to_the_file_of_the_job(self):
        path = self.job("sbatch -o run-%j.log job.sh", scripts={"job.sh": ["srun hostname"]})
        printed = [(event["file"], event["line"]) for event in self.trace(path) if "line" in event]
        self.assertIn(("run-1.log", "n1"), printed)


if __name__ == "__main__":
    unittest.main()
