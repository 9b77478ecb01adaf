#include "json.hpp"

#include "report/json_values.hpp"

namespace bytelift::cli {
namespace {

using check::arrayOf;
using check::dump;
using check::Json;

Json kernelJson(const std::string& className, const KernelInterface& kernel) {
    return {{"class", classpath::displayName(className)}, {"ok", true}, {"interface", check::interfaceJson(kernel)}};
}

}  // namespace

std::string sourceJson(const std::string& className, const KernelInterface& kernel, const std::string& source) {
    Json json = kernelJson(className, kernel);
    json["source"] = source;
    return dump(json);
}

std::string stagesJson(const std::string& className, const KernelInterface& kernel, const std::vector<Stage>& stages) {
    Json json = kernelJson(className, kernel);
    json["stages"] = arrayOf(stages, [](const Stage& stage) { return Json{{"name", stage.name}, {"ir", stage.ir}}; });
    return dump(json);
}

std::string explanationJson(const std::string& className, const KernelInterface& kernel,
                            const std::vector<DeviceExplanation>& devices) {
    Json json = kernelJson(className, kernel);
    json["devices"] = arrayOf(devices, [](const DeviceExplanation& each) {
        return Json{{"device", each.device}, {"remarks", each.remarks}, {"alternatives", each.alternatives}};
    });
    return dump(json);
}

}  // namespace bytelift::cli
