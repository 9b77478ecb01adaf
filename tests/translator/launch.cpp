#include "launch.hpp"

#include <algorithm>
#include <sstream>
#include <stdexcept>

namespace bytelift::test {

MeasuredLaunch::MeasuredLaunch(const std::string& method, const LaunchValues& values)
    : translation(translated(method)), shape{.globalSize = values.size} {
    const KernelInterface& kernel = translation.interface();
    std::vector<std::int64_t> inputs;
    for (const Input& input : kernel.inputs) {
        const bool isM = kernel.paths[input.path].name == "m";
        const bool isCount = input.kind == Input::Kind::Value && input.type == Primitive::Int;
        inputs.push_back(input.kind == Input::Kind::Length ? values.length : !isCount ? 0 : isM ? values.m : values.n);
    }
    footprint = evaluateFootprint(kernel, shape, inputs);
    nests = kernel.compiler->nests(footprint.proved);
    sizes = measureLaunch(kernel, nests, footprint, shape, inputs);
}

const NestSizes& MeasuredLaunch::sizesOf(const NestForm& form) const {
    return sizes.nests.at(std::ranges::find(nests.forms, form, &Nest::form) - nests.forms.begin());
}

Schedule scheduleOf(const std::string& key) {
    if (key == "as-written") return {};
    Schedule schedule{.isAsWritten = false};
    std::istringstream words(key);
    for (std::string name; std::getline(words >> std::ws, name, '=');) {
        const auto read = [&](std::string_view word, auto& field) { return name == word && words >> field; };
        const auto readPair = [&](std::string_view word, std::array<int, 2>& pair) {
            return read(word, pair[0]) && words.get() == ',' && words >> pair[1];
        };
        const bool isKnown = read("groups", schedule.runsGroups) || readPair("axes", schedule.axes) ||
                             read("splits", schedule.form.splitsIds) || read("hoists", schedule.form.hoistsChecks) ||
                             read("spreads", schedule.form.spreads) || read("z", schedule.alongZ) ||
                             read("lanes", schedule.lanes) || readPair("copies", schedule.copies) ||
                             readPair("runs", schedule.runs) || readPair("threads", schedule.threads) ||
                             read("shared", schedule.shared) || read("staged", schedule.staged) ||
                             read("depth", schedule.depth) || read("unrolled", schedule.unrolled) ||
                             read("unrolling", schedule.unrolling) || read("transposes", schedule.transposes) ||
                             read("alignment", schedule.alignment) || read("bins", schedule.bins) ||
                             read("tags", schedule.tagsBins) || readPair("repeats", schedule.repeats);
        if (!isKnown) throw std::invalid_argument("cannot read '" + name + "' in the schedule " + key);
    }
    return schedule;
}

}  // namespace bytelift::test
