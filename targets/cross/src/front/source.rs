//! Indexes the items of the source files by name.

use super::shape::Shape;
use super::tree::{Body, Instance};
use super::types::{Kind, Type};
use super::unseen;
use anyhow::{Error, Result, anyhow};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use syn::{GenericParam, ImplItem, Item, TraitItem, UseTree};

/// The module that holds `prelude.rs`.
pub const PRELUDE: usize = 0;

#[derive(Default)]
pub struct Source {
    pub modules: Vec<Module>,
    pub structs: Vec<(usize, syn::ItemStruct)>,
    pub enums: Vec<(usize, syn::ItemEnum)>,
    pub members: Vec<Member>,
    /// The members of every `impl` and trait, by name.
    pub associated: BTreeMap<String, Vec<usize>>,
    /// The traits that some type of the sources has.
    implemented: Vec<String>,
    pub bodies: RefCell<BTreeMap<Instance, Rc<Body>>>,
    pub shapes: RefCell<BTreeMap<Type, Rc<Shape>>>,
}

#[derive(Default)]
pub struct Module {
    file: String,
    name: String,
    items: BTreeMap<String, Definition>,
    pub imports: Imports,
}

#[derive(Clone, Default)]
pub struct Imports {
    /// The last two segments of the path that each name stands for.
    pub names: BTreeMap<String, [String; 2]>,
    /// The segment before each `*`.
    pub globs: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum Definition {
    Type(Kind),
    Member(usize),
}

/// A function, constant or type alias, whether free or associated.
#[derive(Clone)]
pub struct Member {
    pub name: String,
    pub module: usize,
    pub owner: Owner,
    /// The parameters of the `impl`, then its own.
    pub generics: Vec<GenericParam>,
    pub content: Rc<Content>,
}

#[derive(Clone)]
pub enum Owner {
    Module,
    /// The `impl`'s number, its module and its type.
    Impl(usize, usize, Rc<syn::Type>),
    /// A trait's own declaration, which serves for the machine.
    Trait(String),
}

pub enum Content {
    Function { signature: Box<syn::Signature>, block: Option<syn::Block>, inline: bool },
    Constant(Box<syn::Type>, Box<syn::Expr>),
    Alias(Box<syn::Type>),
}

impl Imports {
    pub fn add(&mut self, tree: &UseTree, parent: &str) {
        let mut import = |name: &syn::Ident, original: &syn::Ident| {
            self.names.insert(name.to_string(), [parent.into(), original.to_string()]);
        };
        match tree {
            UseTree::Name(name) => import(&name.ident, &name.ident),
            UseTree::Rename(rename) => import(&rename.rename, &rename.ident),
            UseTree::Path(path) => self.add(&path.tree, &path.ident.to_string()),
            UseTree::Glob(_) => self.globs.push(parent.into()),
            UseTree::Group(group) => group.items.iter().for_each(|item| self.add(item, parent)),
        }
    }
}

pub fn has_attribute(attributes: &[syn::Attribute], name: &str, argument: &str) -> bool {
    attributes.iter().any(|attribute| {
        let text = attribute.meta.require_list().map(|list| list.tokens.to_string());
        attribute.path().is_ident(name) && text.unwrap_or_default() == argument
    })
}

fn function(
    module: usize,
    attributes: &[syn::Attribute],
    signature: syn::Signature,
    block: Option<syn::Block>,
) -> (String, Content) {
    let inline = has_attribute(attributes, "inline", "always")
        || module == PRELUDE && !has_attribute(attributes, "inline", "never");
    (signature.ident.to_string(), Content::Function { signature: signature.into(), block, inline })
}

pub fn type_parameters(generics: &syn::Generics) -> impl Iterator<Item = &GenericParam> {
    generics.params.iter().filter(|parameter| !matches!(parameter, GenericParam::Lifetime(_)))
}

impl Source {
    pub fn read(files: &[(&str, &str)]) -> Result<Source> {
        let mut source = Source::default();
        let mut impls = Vec::new();
        for &(file, text) in [("prelude.rs", include_str!("prelude.rs"))].iter().chain(files) {
            let path = file.trim_end_matches(".rs").trim_end_matches("/mod");
            let name = path.rsplit('/').next().unwrap_or(path).into();
            let module = source.modules.len();
            source.modules.push(Module { file: file.into(), name, ..Module::default() });
            let parsed = syn::parse_file(text)
                .map_err(|error| source.error(module, error.span().start().line, &error))?;
            if let Some((line, what)) = unseen::find(text, &parsed) {
                return Err(source.error(module, line, format!("{what} is outside the subset")));
            }
            for item in parsed.items {
                match item {
                    Item::Impl(item) => impls.push((module, item)),
                    item => source.add_item(module, item),
                }
            }
        }
        for (number, (module, item)) in impls.into_iter().enumerate() {
            source.add_impl(number, module, item);
        }
        Ok(source)
    }

    pub fn error(&self, module: usize, line: usize, message: impl std::fmt::Display) -> Error {
        anyhow!("{}:{line}: {message}", self.modules[module].file)
    }

    fn add_item(&mut self, module: usize, item: Item) {
        let mut generics = Vec::new();
        let (name, content) = match item {
            Item::Use(item) => return self.modules[module].imports.add(&item.tree, ""),
            Item::Struct(item) => {
                let definition = Definition::Type(Kind::Struct(self.structs.len()));
                self.modules[module].items.insert(item.ident.to_string(), definition);
                return self.structs.push((module, item));
            }
            Item::Enum(item) => {
                let definition = Definition::Type(Kind::Enum(self.enums.len()));
                self.modules[module].items.insert(item.ident.to_string(), definition);
                return self.enums.push((module, item));
            }
            Item::Trait(item) => return self.add_trait(module, item),
            Item::Fn(item) => function(module, &item.attrs, item.sig, Some(*item.block)),
            Item::Const(item) => (item.ident.to_string(), Content::Constant(item.ty, item.expr)),
            Item::Static(item) => (item.ident.to_string(), Content::Constant(item.ty, item.expr)),
            Item::Type(item) => {
                generics.extend(type_parameters(&item.generics).cloned());
                (item.ident.to_string(), Content::Alias(item.ty))
            }
            _ => return,
        };
        self.add_member(module, Owner::Module, generics, name, content.into());
    }

    fn add_trait(&mut self, module: usize, item: syn::ItemTrait) {
        for member in item.items {
            if let TraitItem::Fn(method) = member {
                let (name, content) = function(module, &method.attrs, method.sig, method.default);
                let owner = Owner::Trait(item.ident.to_string());
                self.add_member(module, owner, Vec::new(), name, content.into());
            }
        }
    }

    fn add_impl(&mut self, number: usize, module: usize, item: syn::ItemImpl) {
        if has_attribute(&item.attrs, "cfg", "test") {
            return;
        }
        let owner = Owner::Impl(number, module, item.self_ty.into());
        let generics: Vec<_> = type_parameters(&item.generics).cloned().collect();
        let implemented = item.trait_.and_then(|(path, _)| path.segments.into_iter().next_back());
        self.implemented.extend(implemented.as_ref().map(|it| it.ident.to_string()));
        let is_inherited = |member: &&Member| match (&member.owner, &implemented) {
            (Owner::Trait(name), Some(implemented)) => implemented.ident == name,
            _ => false,
        };
        let mut inherited: Vec<_> = self.members.iter().filter(is_inherited).cloned().collect();
        for member in item.items {
            let (name, content) = match member {
                ImplItem::Fn(item) => function(module, &item.attrs, item.sig, Some(item.block)),
                ImplItem::Const(item) => {
                    (item.ident.to_string(), Content::Constant(item.ty.into(), item.expr.into()))
                }
                ImplItem::Type(item) => (item.ident.to_string(), Content::Alias(item.ty.into())),
                _ => continue,
            };
            inherited.retain(|member| member.name != name);
            self.add_member(module, owner.clone(), generics.clone(), name, content.into());
        }
        for Member { module, name, content, .. } in inherited {
            self.add_member(module, owner.clone(), generics.clone(), name, content);
        }
    }

    fn add_member(
        &mut self,
        module: usize,
        owner: Owner,
        mut generics: Vec<GenericParam>,
        name: String,
        content: Rc<Content>,
    ) {
        if let Content::Function { signature, .. } = &*content {
            generics.extend(type_parameters(&signature.generics).cloned());
        }
        let id = self.members.len();
        if let Owner::Module = owner {
            self.modules[module].items.insert(name.clone(), Definition::Member(id));
        } else {
            self.associated.entry(name.clone()).or_default().push(id);
        }
        self.members.push(Member { name, module, owner, generics, content });
    }

    /// What `qualifier::name` means in a module. Re-exports are found by looking everywhere.
    pub fn find(&self, module: usize, qualifier: Option<&str>, name: &str) -> Option<Definition> {
        let named = |qualifier: &str| match qualifier {
            "self" => Some(module),
            "mem" | "ops" => Some(PRELUDE),
            _ => self.modules.iter().position(|module| module.name == qualifier),
        };
        let home = &self.modules[qualifier.map_or(Some(module), named).unwrap_or(PRELUDE + 1)];
        if let Some(definition) = home.items.get(name) {
            return Some(*definition);
        }
        let (parents, name) = match home.imports.names.get(name) {
            Some([parent, original]) => (std::slice::from_ref(parent), original.as_str()),
            None => (home.imports.globs.as_slice(), name),
        };
        let likely = parents.iter().filter_map(|parent| named(parent));
        let mut homes = likely.chain(0..self.modules.len());
        homes.find_map(|module| self.modules[module].items.get(name).copied())
    }

    /// The members of this name. The machine is taken to have the traits that no other type has,
    /// so theirs come before those of any other trait.
    pub fn candidates(&self, name: &str) -> Vec<usize> {
        let mut members = self.associated.get(name).cloned().unwrap_or_default();
        members.sort_by_key(|&member| {
            matches!(&self.members[member].owner, Owner::Trait(it) if self.implemented.contains(it))
        });
        members
    }

    /// Such as `World::move_to`.
    pub fn full_name(&self, member: usize) -> String {
        let Member { name, owner, .. } = &self.members[member];
        match owner {
            Owner::Impl(_, _, ty)
                if let syn::Type::Path(ty) = &**ty
                    && let Some(last) = ty.path.segments.last() =>
            {
                format!("{}::{name}", last.ident)
            }
            _ => name.clone(),
        }
    }
}
