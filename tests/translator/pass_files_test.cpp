// Runs the cases in passes/*.ir. docs/building.md describes them.
#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "analysis/accesses.hpp"
#include "ir/parser.hpp"
#include "ir/printer.hpp"
#include "launch.hpp"
#include "pass_file.hpp"
#include "pass_table.hpp"
#include "schedule/draft.hpp"

namespace bytelift::test {
namespace {

const char* nameOfRemark(schedule::Remark::Kind kind) {
#define NAME(kind) \
    case schedule::Remark::Kind::kind: return #kind
    switch (kind) {
        NAME(NoCheckRemains);
        NAME(MayThrow);
        NAME(IndexCheckOnData);
        NAME(IndexCheckUnproved);
        NAME(CheckOnData);
        NAME(CheckUnproved);
        NAME(CheckedBeforeLoop);
        NAME(CheckedWithoutBranch);
        NAME(Spread);
        NAME(SharedFreely);
        NAME(Reduced);
        NAME(Searched);
        NAME(Fed);
        NAME(Staged);
        NAME(TransposedInMemory);
        NAME(Unrolled);
        NAME(UnrolledForGroup);
        NAME(UnrolledInParts);
        NAME(BorderSkipped);
        NAME(DivisionReduced);
        NAME(Widened);
        NAME(Interleaved);
        NAME(TransposedInRegisters);
        NAME(Privatized);
    }
#undef NAME
    return "";
}

/// Knows only which inputs keep their values.
class StableInputs : public HostFacts {
public:
    std::map<Input, std::int64_t> values;

    std::int64_t value(const Input& input) override { return values.at(input); }
    bool isStable(const Input& input) override { return values.contains(input); }

    void declare(const HostPath& /*path*/) override {}
    ObjectFacts objects(PathId /*path*/) override { return {}; }
    bool isGrid(PathId /*path*/) override { return false; }
    std::vector<int> storageGroups(const std::vector<PathId>& /*paths*/) override { return {}; }
};

/// The IR of one case, in the surroundings that its header describes.
class PassBench {
public:
    explicit PassBench(const PassCase& test) : module_(ir::parse(test.input)) {
        draft_.positions = &module_.positions;
        draft_.fastMath = module_.interface.fastMath;
        for (const std::string& key : test.lines("schedule")) draft_.schedule = scheduleOf(key);
        for (const std::string& flag : test.words("flags")) {
            REQUIRE(flag == "aligned-buffers");
            draft_.hasAlignedBuffers = true;
        }
        setAxes(test.words("axes"));
        std::ranges::transform(test.words("group"), options_.groupSize.begin(),
                               [](const std::string& size) { return std::stoi(size); });
        for (const std::string& proof : test.words("proved")) {
            options_.proved.resize(std::max(options_.proved.size(), std::stoul(proof) + 1));
            options_.proved[std::stoul(proof)] = true;
        }
        for (const std::string& word : test.words("stable")) {
            const std::size_t sign = word.find('=');
            facts_.values[module_.interface.inputs.at(inputNamed(word.substr(0, sign)))] =
                std::stoll(word.substr(sign + 1));
        }
        options_.accumulators = analysis::findAccumulators(module_.kernel, module_.kernel.body, draft_.fastMath);
    }

    /// As in the pipeline, a clean-up follows each pass of schedule/.
    void run(const std::string& pass) {
        if (!needsDraft(pass)) {
            runPass(pass, module_, options_);
            return;
        }
        if (pass == "map-ids") ids_ = analysis::findIdSpace(module_.kernel);
        draft_.kernel = module_.kernel;
        draft_.memories = module_.memories;
        runPass(pass, draft_, module_, options_);
        runPass("clean-up", draft_, module_, options_);
        module_.kernel = draft_.kernel;
        module_.memories = draft_.memories;
    }

    [[nodiscard]] std::string text() const { return ir::print(module_); }

    /// Those since the last call.
    std::set<std::string> takeRemarks() {
        std::set<std::string> names;
        for (const schedule::Remark& remark : draft_.remarks) names.insert(nameOfRemark(remark.kind));
        draft_.remarks.clear();
        return names;
    }

private:
    [[nodiscard]] std::int64_t inputNamed(const std::string& name) const {
        const KernelInterface& kernel = module_.interface;
        const auto found = std::ranges::find(kernel.inputs, name,
                                             [&](const Input& input) { return pathText(kernel.paths, input.path); });
        REQUIRE_MESSAGE(found != kernel.inputs.end(), "there is no input ", name);
        return found - kernel.inputs.begin();
    }

    /// As map-ids leaves them when it splits no id.
    void setAxes(std::vector<std::string> extents) {
        extents.resize(3, "1");
        for (const int axis : {0, 1, 2}) {
            const std::string& extent = extents[axis];
            draft_.space.axes.push_back({extent.find_first_of("0123456789") == 0
                                             ? analysis::Formula::number(std::stoi(extent))
                                             : analysis::Formula{ir::Op::Input, inputNamed(extent)},
                                         axis});
            draft_.space.ids.at(axis) = {ir::Op::Coordinate, axis};
        }
    }

    ir::Module module_;
    schedule::Draft draft_;
    analysis::IdSpace ids_;
    StableInputs facts_;
    PassOptions options_{.verifies = true, .facts = &facts_, .ids = &ids_};
};

/// `%3.sum` as `%sum` and `%3` as `%`, so that a header need not know the numbering.
std::string withoutNumbering(const std::string& text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size();) {
        plain += text[at++];
        if (plain.back() != '%' && plain.back() != '^') continue;
        at = text.find_first_not_of("0123456789", at);
        if (text[at] == '.') ++at;
    }
    return plain;
}

void checkLines(const PassCase& test, const std::string& output) {
    const std::string plain = withoutNumbering(output);
    std::size_t at = 0;
    for (const std::string& part : test.lines("has")) {
        const std::size_t found = plain.find(part, at);
        CHECK_MESSAGE(found != std::string::npos, "missing or out of order: ", part);
        if (found != std::string::npos) at = found + part.size();
    }
    for (const std::string& part : test.lines("lacks"))
        CHECK_MESSAGE(plain.find(part) == std::string::npos, "unwanted: ", part);
}

/// Checks all that the header says, and gives the text to record.
std::string outputOf(const PassCase& test) {
    PassBench bench(test);
    for (const std::string& pass : test.words("given")) bench.run(pass);
    const std::string before = bench.text();
    bench.takeRemarks();
    for (const std::string& pass : test.words("run")) bench.run(pass);
    const std::string after = bench.text();
    INFO("the output:\n", after);
    const std::vector<std::string> wanted = test.words("remarks");
    const std::set<std::string> remarks = bench.takeRemarks();
    for (const std::string& remark : wanted) CHECK_MESSAGE(remarks.contains(remark), "missing remark: ", remark);
    for (const std::string& remark : remarks)
        CHECK_MESSAGE(std::ranges::count(wanted, remark) == 1, "unwanted remark: ", remark);
    checkLines(test, after);
    CHECK(ir::print(ir::parse(after)) == after);
    if (test.isNearMiss()) {
        CHECK_MESSAGE((after == before), "it was:\n", before);
        return "";
    }
    CHECK_MESSAGE(!(wanted.empty() && test.lines("has").empty() && test.lines("lacks").empty()),
                  "the header must say what the passes achieve");
    CHECK_MESSAGE((after != before || !wanted.empty()), "the passes did nothing");
    return after == before ? "" : after;
}

TEST_CASE("each pass does to its files what they say") {
    const bool updates = std::getenv("BYTELIFT_UPDATE") != nullptr;
    for (const std::filesystem::path& path : std::filesystem::directory_iterator(PASS_FILES)) {
        std::vector<PassCase> cases = readPassFile(path);
        for (PassCase& each : cases) {
            INFO(path.filename().string(), ": ", each.title);
            std::string output;
            CHECK_NOTHROW(output = outputOf(each));
            if (updates) each.expected = output;
            CHECK_MESSAGE(output == each.expected, "to accept it: BYTELIFT_UPDATE=1 ./dev test native pass_files");
        }
        if (updates) writePassFile(path, cases);
    }
}

TEST_CASE("each pass has a file, with a case where it fires and a near miss") {
    for (const std::string_view name : passNames()) {
        const std::string pass(name);
        INFO("passes/", pass, ".ir");
        std::vector<PassCase> cases = readPassFile(PASS_FILES "/" + pass + ".ir");
        std::erase_if(cases, [&](const PassCase& each) { return std::ranges::count(each.words("run"), pass) == 0; });
        // A pass that always has work shows its restraint by what its output keeps.
        const auto holdsBack = [](const PassCase& each) { return each.title.starts_with("Near miss: "); };
        CHECK(std::ranges::any_of(cases, holdsBack));
        CHECK_FALSE(std::ranges::all_of(cases, holdsBack));
    }
}

}  // namespace
}  // namespace bytelift::test
