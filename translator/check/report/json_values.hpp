// The parts that the JSON of all commands shares. docs/command.md describes them.
#pragma once

#include <nlohmann/json.hpp>

#include "bytelift/interface/kernel_interface.hpp"
#include "bytelift/translator/diagnostic.hpp"

namespace bytelift::check {

using Json = nlohmann::ordered_json;

template <typename Item, typename Convert>
Json arrayOf(const std::vector<Item>& items, Convert convert) {
    Json array = Json::array();
    for (const Item& item : items) {
        array.push_back(convert(item));
    }
    return array;
}

Json frameJson(const JavaFrame& frame);
Json diagnosticJson(const Diagnostic& diagnostic);
Json interfaceJson(const KernelInterface& kernel);

std::string dump(const Json& json);

}  // namespace bytelift::check
